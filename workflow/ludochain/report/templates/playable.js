// Looking up a position, and playing. `analysis/move_table.py` and `packed_columns.py` describe the data.
// Whatever comes from the rules is put on the page as text, and never as HTML.
{
  const OUTSIDE = -1;
  // A part with more values than this is typed, and not picked.
  const MOST_OPTIONS = 500;
  // Play pauses after so many steps without a choice for the reader, since it may never end.
  const MOST_STEPS = 2000;

  const element = (tag, properties = {}, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const range = (first, end) => Array.from({ length: end - first }, (_, n) => first + n);
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

  async function unpacked(base64) {
    const text = atob(base64), packed = new Uint8Array(text.length);
    for (let n = 0; n < text.length; n++) packed[n] = text.charCodeAt(n);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    let at = 4 + new DataView(bytes.buffer).getUint32(0, true);
    const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, at))), columns = {};
    for (const { name, length, size, byDifference } of header.columns) {
      const column = (columns[name] = new Int32Array(length));
      for (let shift = 0; shift < 8 * size; shift += 8) {
        for (let n = 0; n < length; n++) column[n] |= bytes[at++] << shift;
      }
      for (let n = 0; n < length; n++) column[n] = (column[n] >>> 1) ^ -(column[n] & 1);
      if (byDifference) addUp(column, columns.width);
    }
    return { ...header, ...columns };
  }

  // Each number is the difference from that in the same place in the node before.
  function addUp(column, widths) {
    let at = 0, back = 1;
    for (const width of widths) {
      for (const end = at + width; at < end; at++) if (at >= back) column[at] += column[at - back];
      back = Math.max(1, width);
    }
  }

  // The nodes are the positions, and then the calls within their moves.
  class Game {
    constructor(data, inPercent) {
      Object.assign(this, { data, inPercent, positions: data.texts.length });
      this.first = new Int32Array(data.width.length + 1);
      data.width.forEach((width, node) => (this.first[node + 1] = this.first[node] + width));
      this.codes = data.parts.map((_, part) => data[`part${part}`]);
      this.marked = data.events.map((_, event) => {
        let transition = 0;
        return data[`gap${event}`].map((gap) => (transition += gap));
      });
    }

    transitions(node) { return range(this.first[node], this.first[node + 1]); }
    isChoice(node) { return this.data.call[node] >= 0; }
    isOver(node) { return !this.data.width[node]; }
    call(node) { return this.data.calls[this.data.call[node]]; }
    label(choice) { return this.data.labels[this.data.label[choice]]; }
    level(column, index) { return Number(this.data.levels[column][this.data[column][index]]); }
    best(node) { return this.transitions(node).filter((choice) => this.data.isBest[choice]); }
    ending(position, mover) { return this.data.endings.at(this.data.ending[position])[mover]; }

    // The choice nodes within the move from a position.
    decisions(position) {
      const nodes = new Set([position]);
      for (const node of nodes) {
        for (const transition of this.transitions(node)) {
          const target = this.data.target[transition];
          if (target >= this.positions) nodes.add(target);
        }
      }
      return [...nodes].filter((node) => this.isChoice(node));
    }

    // By chance, or at a choice node as the policy would.
    drawn(node) {
      const possible = this.transitions(node).filter((each) => this.level("chance", each));
      let left = Math.random();
      return possible.find((each) => (left -= this.level("chance", each)) < 0) ?? possible.at(-1);
    }

    // Pairs of a name and an amount.
    events(transition) {
      return this.marked.flatMap((marked, event) => {
        let low = 0, high = marked.length;
        while (low < high) {
          const middle = (low + high) >> 1;
          if (marked[middle] < transition) low = middle + 1;
          else high = middle;
        }
        const found = [];
        for (; marked[low] === transition; low++) {
          found.push([this.data.events[event], this.level(`amount${event}`, low)]);
        }
        return found;
      });
    }

    cost(node, choice) {
      if (this.data.isBest[choice]) return 0;
      return Math.abs(this.level("value", this.best(node)[0]) - this.level("value", choice));
    }

    number(value) {
      const places = this.data.places - (this.inPercent ? 2 : 0);
      const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
      return ((this.inPercent ? 100 * value : value) + 0).toLocaleString("en", digits).replace("-", "−");
    }

    valueInWords(choice) { return this.number(this.level("value", choice)) + (this.inPercent ? "%" : ""); }

    // A mistake can cost less than the last place that is kept.
    costInWords(cost) {
      const least = 10 ** -this.data.places;
      const amount = cost < least / 2 ? `under ${this.number(least)}` : this.number(cost);
      return this.inPercent ? `${amount} points` : amount;
    }

    line(position) {
      const lines = this.data.texts[position].split("\n");
      return this.data.firstLinesSuffice ? lines[0] : lines.join(" / ");
    }

    // A first line that stands for the whole may wrap. The rest is a drawing, which must not.
    picture(position) {
      const lines = this.data.texts[position].split("\n");
      const parts = this.data.firstLinesSuffice ? [element("p", {}, lines.shift())] : [];
      return lines.length ? [...parts, element("pre", {}, lines.join("\n"))] : parts;
    }
  }

  const amountInWords = (amount) => amount.toLocaleString("en", { maximumSignificantDigits: 12 }).replace("-", "−");
  const eventInWords = ([name, amount]) => (amount === 1 ? name : `${name} ${amountInWords(amount)}`);

  // One control for a part. Its `code` is the index of its value, or -1 if that is none of them.
  function control({ path, values }) {
    let input, code;
    if (["0,1", "False,True"].includes(values.join())) {
      input = element("input", { type: "checkbox" });
      code = { get: () => Number(input.checked), set: (to) => (input.checked = to === 1) };
    } else if (values.length <= MOST_OPTIONS) {
      input = element("select", {}, ...values.map((value) => element("option", {}, value)));
      code = { get: () => input.selectedIndex, set: (to) => (input.selectedIndex = to) };
    } else {
      const bare = (text) => text.replaceAll(" ", "");
      const typed = () => values.findIndex((value) => bare(value) === bare(input.value));
      const longest = values.reduce((most, value) => Math.max(most, value.length), 0);
      input = element("input", { type: "text", size: Math.min(60, longest + 1) });
      code = {
        get: () => (values.includes(input.value) ? values.indexOf(input.value) : typed()),
        set: (to) => (input.value = values[to]),
      };
    }
    input.setAttribute("aria-label", path.join(" "));
    return Object.defineProperty({ input, path }, "code", code);
  }

  class Finder {
    constructor(game, root, playFrom) {
      Object.assign(this, { game, find: (selector) => root.querySelector(selector) });
      this.controls = game.data.parts.map(control);
      const form = this.find(".parts"), groups = new Map([["", form]]);
      for (const { input, path } of this.controls) {
        const group = path.slice(0, -1).join(" ");
        if (!groups.has(group)) {
          groups.set(group, form.appendChild(element("fieldset", {}, element("legend", {}, group))));
        }
        groups.get(group).append(element("label", {}, path.at(-1), input));
      }
      form.addEventListener("submit", (event) => event.preventDefault());
      form.addEventListener("input", ({ target }) => {
        this.lastSet = this.controls.findIndex(({ input }) => input === target);
        const [position, distance] = this.nearest();
        this.show(distance ? OUTSIDE : position);
      });
      this.find(".call select").addEventListener("input", () => this.showChoices());
      this.find(".nearest").addEventListener("click", () => {
        this.goTo(this.nearest()[0]);
        this.find(".from-here").focus();
      });
      this.find(".from-here").addEventListener("click", () => playFrom(this.position));
      this.goTo(game.data.start);
    }

    // The position that differs least from the controls, and by how much. It keeps the part that
    // was set last if it can, and changes as few others as it can.
    nearest() {
      const { game } = this, wanted = this.controls.map(({ code }) => code);
      const spans = game.data.parts.map(({ values }) => values.length * wanted.length);
      let found, least = Infinity;
      for (let position = 0; position < game.positions && least; position++) {
        let distance = game.isOver(position) ? Infinity : 0;
        for (let part = 0; part < wanted.length && distance < least; part++) {
          const gap = Math.abs(game.codes[part][position] - wanted[part]);
          if (gap) distance += (part === this.lastSet ? wanted.length + 1 : 1) + gap / spans[part];
        }
        if (distance < least) [found, least] = [position, distance];
      }
      return [found, least];
    }

    goTo(position) {
      this.controls.forEach((each, part) => (each.code = this.game.codes[part][position]));
      this.show(position);
    }

    show(position) {
      const { game, find } = this, isKnown = position !== OUTSIDE, calls = find(".call select");
      this.position = position;
      this.decisions = isKnown ? game.decisions(position) : [];
      const names = this.decisions.map((node) => game.call(node) || "the start of the move");
      const order = new Intl.Collator("en", { numeric: true }), before = calls.selectedOptions[0]?.text;
      const options = names.map((name, index) => element("option", { value: index }, name));
      calls.replaceChildren(...options.sort((one, other) => order.compare(one.text, other.text)));
      calls.value = Math.max(0, names.indexOf(before));
      find(".call").hidden = !this.decisions.some((node) => game.call(node));
      find(".position").replaceChildren(...(isKnown ? game.picture(position) : []));
      find(".nearest").hidden = isKnown;
      find(".from-here").hidden = !isKnown;
      find(".choices").hidden = !this.decisions.length;
      let message = this.decisions.length ? "" : "There is nothing to choose in this move.";
      if (!isKnown) {
        message = "No game goes on from such a position";
        message += game.data.isWhole ? "." : ", or it is too rare for this page.";
      }
      find(".message").textContent = message;
      if (this.decisions.length) this.showChoices();
    }

    showChoices() {
      const { game } = this, node = this.decisions[this.find(".call select").value];
      const rank = (choice) => (game.data.isBest[choice] ? -1 : game.cost(node, choice));
      const choices = game.transitions(node).sort((one, other) => rank(one) - rank(other) || 0);
      const rows = choices.map((choice) => {
        const isBest = game.data.isBest[choice];
        return element(
          "tr",
          { className: isBest ? "best" : "" },
          element("th", { scope: "row" }, game.label(choice), element("small", {}, this.sequel(choice))),
          element("td", {}, game.valueInWords(choice)),
          element("td", {}, isBest ? "best" : game.costInWords(game.cost(node, choice))),
        );
      });
      this.find(".choices tbody").replaceChildren(...rows);
    }

    // What a choice is sure to bring.
    sequel(choice) {
      const { game } = this, target = game.data.target[choice];
      const told = game.events(choice).map(eventInWords);
      if (target !== OUTSIDE && target < game.positions) {
        const passes = game.data.endsTurn[choice] && game.data.seats > 1;
        if (game.isOver(target)) told.push("the game ends");
        else told.push(`${passes ? "the next player has" : "then"} “${game.line(target)}”`);
      }
      return told.join("; ");
    }
  }

  class Match {
    constructor(game, root) {
      Object.assign(this, { game, find: (selector) => root.querySelector(selector) });
      const restart = () => this.begin(game.data.start, 0);
      this.find(".new").addEventListener("click", () => {
        restart();
        this.focus();
      });
      this.find(".seat").addEventListener("input", restart);
      this.find(".advise").addEventListener("input", () => this.show());
      restart();
    }

    get you() { return this.find(".seat").selectedIndex; }
    get isYours() { return this.seat === this.you && this.game.isChoice(this.node); }

    // The reader takes the mover's part. Where the seats differ, the first part says which that is.
    playFrom(position) {
      if (this.game.data.bySeat) this.find(".seat").selectedIndex = this.game.codes[0][position];
      this.begin(position, this.you);
      this.focus();
    }

    begin(position, seat) {
      Object.assign(this, { position, node: position, seat, mover: seat, told: [] });
      Object.assign(this, { decisions: 0, costs: [], totals: new Map() });
      for (const part of [".log", ".mistakes", ".judged"]) this.find(part).replaceChildren();
      const others = [...this.find(".seat").options].filter((option) => !option.selected);
      const plays = others.map((option) => `S${option.text.slice(1)} plays “${option.dataset.policy}”.`);
      this.find(".others").textContent = plays.join(" ");
      this.goOn();
    }

    goOn() {
      const { game } = this;
      for (let step = 0; step < MOST_STEPS; step++) {
        if (this.node === OUTSIDE || game.isOver(this.node) || this.isYours) break;
        this.take(game.drawn(this.node));
      }
      this.show();
    }

    take(transition) {
      const { game, node, seat } = this;
      if (game.isChoice(node)) this.told.push(this.choiceInWords(node, transition));
      for (const [name, amount] of game.events(transition)) {
        this.told.push(eventInWords([name, amount]));
        if (!this.totals.has(name)) this.totals.set(name, Array(game.data.seats).fill(0));
        this.totals.get(name)[seat] += amount;
      }
      this.node = game.data.target[transition];
      if (this.node >= game.positions) return;
      const who = element("strong", {}, seat === this.you ? "You" : `Seat ${seat + 1}`);
      const where = element("small", {}, `at “${game.line(this.position)}”`);
      this.find(".log").prepend(element("li", {}, who, `: ${this.told.join("; ") || "no choice"}`, where));
      Object.assign(this, { position: this.node, mover: seat, told: [] });
      if (game.data.endsTurn[transition]) this.seat = (seat + 1) % game.data.seats;
    }

    choiceInWords(node, choice) {
      const call = this.game.call(node), label = this.game.label(choice);
      return call ? `${call} → ${label}` : label;
    }

    choose(choice) {
      const { game, node } = this, judged = this.find(".judged"), isBest = game.data.isBest[choice];
      judged.textContent = "";
      judged.className = `judged ${isBest ? "best" : "mistake"}`;
      if (game.transitions(node).length > 1) {
        this.decisions += 1;
        judged.textContent = `“${game.label(choice)}” was best.`;
      }
      if (!isBest) {
        const cost = game.cost(node, choice);
        const better = game.best(node).map((each) => `“${game.label(each)}”`).join(" or ");
        const said = `“${game.label(choice)}” cost ${game.costInWords(cost)}: ${better} was best.`;
        const where = [`at “${game.line(this.position)}”`, game.call(node)].filter(Boolean);
        judged.textContent = said;
        this.costs.push(cost);
        this.find(".mistakes").append(element("li", {}, said, element("small", {}, where.join("; "))));
      }
      this.take(choice);
      this.goOn();
      this.focus(game.label(choice));
    }

    show() {
      const { game, find, node } = this;
      let picture = [], buttons = [], message;
      if (node === OUTSIDE) {
        message = "The game has come to a position that is too rare for this page. “ludochain play” has them all.";
      } else if (game.isOver(node)) {
        if (game.data.ending[node] < 0) picture = game.picture(node);
        const totals = [...this.totals].map(([name, bySeat]) => `${name} ${bySeat.map(amountInWords).join(" – ")}`);
        message = game.ending(node, this.mover);
        if (totals.length) message += ` Totals${game.data.seats > 1 ? " by seat" : ""}: ${totals.join("; ")}.`;
      } else if (this.isYours) {
        picture = game.picture(this.position);
        message = game.call(node) ? `Your choice at “${game.call(node)}”:` : "Your choice:";
        buttons = game.transitions(node).map((choice) => this.button(choice));
      } else {
        picture = game.picture(this.position);
        message = "You have had nothing to choose for a long time.";
        const onclick = () => {
          this.goOn();
          this.focus();
        };
        buttons = [element("button", { type: "button", onclick }, "Go on")];
      }
      find(".position").replaceChildren(...picture);
      find(".message").textContent = message;
      find(".offered").replaceChildren(...buttons);
      find(".score").textContent = this.score();
    }

    button(choice) {
      const { game } = this, label = game.label(choice);
      const button = element("button", { type: "button", value: label, onclick: () => this.choose(choice) }, label);
      if (this.find(".advise").checked) {
        button.append(element("small", {}, game.valueInWords(choice) + (game.data.isBest[choice] ? ", best" : "")));
      }
      return button;
    }

    score() {
      const decisions = counted(this.decisions, "decision");
      if (!this.costs.length) return this.decisions ? `No mistakes in ${decisions}.` : "";
      const cost = this.game.costInWords(this.costs.reduce((sum, each) => sum + each));
      return `${counted(this.costs.length, "mistake")} in ${decisions}, costing ${cost} in all.`;
    }

    // The buttons are made anew for each choice, so the keyboard's place must be given back.
    focus(label) {
      const buttons = [...this.find(".offered").children];
      (buttons.find((each) => each.value === label) ?? buttons[0] ?? this.find(".new")).focus();
    }
  }

  async function setUp(root) {
    const waiting = root.querySelector(".waiting"), [finder, match] = root.querySelectorAll("section");
    if (!window.DecompressionStream) {
      waiting.textContent = "This part of the page needs a browser from 2023 or later.";
      return;
    }
    waiting.textContent = "Unpacking the positions…";
    const data = await unpacked(root.querySelector("script").textContent);
    const game = new Game(data, "percent" in root.dataset), playing = new Match(game, match);
    new Finder(game, finder, (position) => playing.playFrom(position));
    waiting.remove();
    finder.hidden = match.hidden = false;
  }

  // A game is unpacked only once its topic is unfolded.
  for (const root of document.querySelectorAll(".playable")) {
    const topic = root.closest("details");
    if (topic.open) setUp(root);
    else topic.addEventListener("toggle", () => setUp(root), { once: true });
  }
}
