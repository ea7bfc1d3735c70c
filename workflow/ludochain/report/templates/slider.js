for (const figure of document.querySelectorAll(".slider")) {
  const { turns, chances } = JSON.parse(figure.querySelector("script").textContent);
  const [button, range, caption] = ["button", "input", "output"].map((tag) => figure.querySelector(tag));
  const [cells, numbers] = ["rect", "text"].map((tag) => figure.querySelectorAll(tag));
  const percent = (chance) => (chance >= 0.9995 ? "about 100%" : `${+(100 * chance).toPrecision(3)}%`);
  let timer = null;

  const show = () => {
    const now = chances[range.value];
    now.forEach((chance, square) => {
      const depth = Math.max(0, 1 + Math.log10(chance) / 4);
      cells[square].style.fill = `hsl(205 70% ${100 - 72 * depth}%)`;
      cells[square].firstChild.textContent = `Square ${square}: ${percent(chance)}`;
      numbers[square]?.classList.toggle("light", depth > 0.75);
    });
    caption.textContent = `After turn ${turns[range.value]}: ${percent(now.at(-1))} have finished.`;
  };
  const stop = () => {
    clearTimeout(timer);
    timer = null;
    button.textContent = "Play";
  };
  const play = () => {
    show();
    if (range.value === range.max) return stop();
    button.textContent = "Pause";
    timer = setTimeout(() => (range.stepUp(), play()), Math.max(90, 900 / (1 + range.value / 3)));
  };

  range.addEventListener("input", () => (stop(), show()));
  button.addEventListener("click", () => {
    if (timer) return stop();
    if (range.value === range.max) range.value = 0;
    play();
  });
  show();
}
