// While a copy of a card is in the page's body, printing shows nothing else.
for (const button of document.querySelectorAll(".print-card")) {
  button.addEventListener("click", () => {
    const copy = button.previousElementSibling.cloneNode(true);
    copy.classList.add("on-paper");
    document.querySelector(".on-paper")?.remove();
    document.body.append(copy);
    addEventListener("afterprint", () => copy.remove(), { once: true });
    print();
  });
}
