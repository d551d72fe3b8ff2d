// @ts-check
// Draws one step of a recorded run. All that comes from the program goes on the page as text, never as markup.

/**
 * The types of run.go.
 * @typedef {{Name: string, Lines: string[] | null}} Source
 * @typedef {{BCI: number, Line: number, Text: string, Op: number, Form: number, Rewritten: number}} Instruction
 * @typedef {{Name: string, Descriptor: string, Source: number, Arguments: number, MaxStack: number,
 *   Instructions: Instruction[]}} Method
 * @typedef {{Notes: string[] | null, Labels: string[] | null, Mnemonic: string, Operands: string}} Line
 * @typedef {{Name: string, Summary: string, Effect: string, Transition: string, Slow: boolean, Go: string[],
 *   Hot: Line[], Cold: Line[] | null}} Form
 * @typedef {{Role: string, Label: string, Name?: string, Type?: string, Text: string}} Word
 * @typedef {{Caller: number, Method: number, Title?: string, Instruction: number, Start: number, FP: number,
 *   SenderSP: number, Words: number[]}} Frame
 * @typedef {{Frame: number, Thread?: number, State?: string}} Step
 * @typedef {{Name: string, Register: string, Holds: string}} Role
 * @typedef {{Title: string, Engine: string, Cut: boolean, Registers: Role[], Sources: Source[], Methods: Method[],
 *   Forms: Record<number, Form>, Threads: string[], Words: Word[], Frames: Frame[], Steps: Step[]}} Run
 */

/** @type {(id: string) => HTMLElement} */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Run} */
const run = JSON.parse(byId("run").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const last = run.Steps.length - 1;
const slotSize = 8;
const mostFrames = 12; // that are drawn
const playInterval = 450; // milliseconds

/** How many recorded methods each frame has on the stack, itself included. A caller comes before its callees. */
const depths = new Int32Array(run.Frames.length);
run.Frames.forEach((f, i) => { depths[i] = (depths[f.Caller] ?? 0) + Number(f.Method >= 0); });

let at = 0; // the step that is shown
let timer = 0; // while playing

/** @type {(step: number) => Frame} */
const frameAt = step => run.Frames[run.Steps[step].Frame];
/** @type {(step: number) => number} */
const depthAt = step => depths[run.Steps[step].Frame];
/** @type {(step: number) => number} */
const threadAt = step => run.Steps[step].Thread ?? 0;
/** @type {(frame: Frame) => Instruction} */
const instructionOf = frame => run.Methods[frame.Method].Instructions[frame.Instruction];
/** @type {(address: number) => string} */
const hex = address => "…" + address.toString(16).slice(-4);

/** @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, classes, ...children) {
  const e = document.createElement(tag);
  e.className = classes;
  e.append(...children);
  return e;
}

/** @type {(classes: string, ...children: (Node | string)[]) => HTMLElement} */
const span = (classes, ...children) => element("span", classes, ...children);
/** @type {(...children: (Node | string)[]) => HTMLElement} */
const row = (...children) => element("div", "row", ...children);

/** Fills a pane, with however many rows. @type {(pane: HTMLElement, children: HTMLElement[]) => void} */
function fill(pane, children) {
  pane.replaceChildren();
  for (const child of children) pane.append(child);
}

const keywords = "abstract boolean break byte case catch char class continue default do double else enum extends final finally " +
  "float for func if implements import instanceof int interface long new package private protected public record return short " +
  "static super switch synchronized this throw throws try var void volatile while";
const tokens = new RegExp(String.raw`(//.*|^\s*/?\*(?:[ */].*|$))|("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|\b\d[\w.]*|\b(?:null|true|false)\b)|` +
  String.raw`\b(?:${keywords.replaceAll(" ", "|")})\b`, "g");

/** Colours a line of Java or Go. @type {(line: string) => (Node | string)[]} */
function coloured(line) {
  const longest = 1000;
  const parts = [];
  let from = 0;
  for (const match of line.slice(0, longest).matchAll(tokens)) {
    parts.push(line.slice(from, match.index), span(match[1] ? "comment" : match[2] ? "literal" : "keyword", match[0]));
    from = match.index + match[0].length;
  }
  return [...parts, line.slice(from)];
}

/** Marks one row of a pane as current, and scrolls only that pane to it. @type {(pane: HTMLElement, index: number) => void} */
function select(pane, index) {
  pane.querySelector(".current")?.classList.remove("current");
  const current = pane.children[index];
  if (!(current instanceof HTMLElement)) return;
  current.classList.add("current");
  const margin = current.offsetHeight, top = current.offsetTop - pane.scrollTop;
  if (top < margin || top > pane.clientHeight - 2 * margin) pane.scrollTop = current.offsetTop - pane.clientHeight / 2 + margin;
}

/** Reports whether a pane has to be filled anew to show something. @type {(pane: HTMLElement, key: number) => boolean} */
function changesTo(pane, key) {
  const changes = pane.dataset.shows !== String(key);
  pane.dataset.shows = String(key);
  return changes;
}

/** @type {(e: HTMLElement, goal: number) => HTMLElement} */
function leadingTo(e, goal) {
  e.dataset.goal = String(goal);
  return e;
}

/** @type {(method: Method, instruction: Instruction) => void} */
function drawSource(method, instruction) {
  const pane = byId("source"), source = run.Sources[method.Source];
  byId("file").textContent = source.Name + (instruction.Line > 0 ? `, line ${instruction.Line}` : "");
  if (changesTo(pane, method.Source)) {
    fill(pane, source.Lines?.map((line, i) => leadingTo(row(span("number", String(i + 1)), ...coloured(line)), i + 1)) ??
      [element("p", "remark", "The source was not found. Name its folder with --source-path.")]);
  }
  if (source.Lines) select(pane, instruction.Line - 1);
}

/** @type {(frame: Frame) => void} */
function drawBytecode(frame) {
  const pane = byId("bytecode"), method = run.Methods[frame.Method];
  byId("method").textContent = method.Name + method.Descriptor;
  if (changesTo(pane, frame.Method)) {
    fill(pane, method.Instructions.map((instruction, i) => {
      const [name] = instruction.Text.split(" ", 1);
      return leadingTo(row(span("number", String(instruction.BCI)), span("mnemonic", name), instruction.Text.slice(name.length), span("form")), i);
    }));
  }
  method.Instructions.forEach((instruction, i) => {
    const cell = /** @type {HTMLElement} */ (pane.children[i].lastChild);
    const rewritten = instruction.Form !== instruction.Op && instruction.Rewritten <= at;
    cell.textContent = rewritten ? run.Forms[instruction.Form].Name : "";
    cell.classList.toggle("changed", instruction.Rewritten === at);
  });
  select(pane, frame.Instruction);
}

/** @type {(instruction: Instruction, state: string | undefined) => void} */
function drawEngines(instruction, state) {
  const form = run.Forms[instruction.Form], slow = instruction.Rewritten > at;
  byId("case").textContent = `the Go case for ${form.Name}`;
  byId("transition").textContent = `amd64, ${form.Transition}`;
  const text = form.Slow ? "This instruction stays slow, as one does while its class is being initialised. It asks the runtime each time:" :
    slow && `At its first run, this ${run.Forms[instruction.Op].Name} sends MsgRewrite and becomes ${form.Name}. Then it does this:`;
  const remark = () => text ? [element("p", "remark", text)] : [];
  fill(byId("go"), [...remark(), ...form.Go.map(line => row(...coloured(line)))]);

  // After a message nothing is cached, and a state with no entry of its own is pushed first.
  const lines = [...form.Hot, ...form.Cold ?? []];
  const entry = state && (slow || !lines.some(line => line.Labels?.includes(state)) ? "vtos" : state);
  const start = entry ? form.Hot.findIndex(line => line.Labels?.includes(entry)) : 0;
  fill(byId("machine"), [...remark(), ...lines.flatMap((line, i) => {
    const rows = i === form.Hot.length ? [row(span("comment", "; out of line"))] : [];
    if (line.Labels) {
      const entered = entry !== undefined && line.Labels.includes(entry);
      rows.push(row(span("label", line.Labels.join(", ") + ":"), entered ? span("comment", "  ← enters here") : ""));
      rows[rows.length - 1].classList.toggle("current", entered);
    }
    rows.push(...(line.Notes ?? []).map(note => row(span("comment", "  ; " + note))));
    rows.push(row("    ", span("mnemonic", line.Mnemonic.padEnd(6)), " " + line.Operands));
    if (i < start || i >= form.Hot.length && start >= 0) rows.forEach(r => r.classList.add("skipped"));
    return rows;
  })]);
  byId("go").scrollTop = byId("machine").scrollTop = 0;
}

/** Returns the top frames at a step, from the top down. @type {(step: number) => Frame[]} */
function framesAt(step) {
  const frames = [];
  for (let f = frameAt(step); f && frames.length < mostFrames; f = run.Frames[f.Caller]) frames.push(f);
  return frames;
}

/** Returns what each local and stack slot held one step ago, by address. @type {() => Map<number, string>} */
function previousWords() {
  const words = new Map();
  for (const f of framesAt(Math.max(0, at - 1)).reverse()) {
    f.Words.forEach((w, i) => words.set(f.Start - i * slotSize, run.Words[w].Text));
  }
  return words;
}

/** @type {(state: string | undefined) => string} */
const cacheRegister = state => !state || state === "vtos" ? "" : state === "ftos" || state === "dtos" ? "xmm0" : "rax";

/** Returns the addresses in the registers that point into the top frame. @type {(frame: Frame) => Record<string, number>} */
const pointersOf = frame => ({ locals: frame.Start, fp: frame.FP, sp: frame.Start - (frame.Words.length - 1) * slotSize });

/**
 * @param {Frame} frame
 * @param {Frame | undefined} callee
 * @param {Map<number, string>} previous
 * @param {string | undefined} state
 * @returns {HTMLElement}
 */
function drawFrame(frame, callee, previous, state) {
  const method = run.Methods[frame.Method], caller = run.Frames[frame.Caller], pointers = callee ? {} : pointersOf(frame);
  const title = method ? method.Name + (callee ? ", at " + instructionOf(frame).Text : "") : frame.Title ?? "";
  const drawing = element("div", callee ? "frame" : "frame top", element("h3", "", title));
  /** @type {(address: number, slot: HTMLElement, aside: HTMLElement) => void} */
  const add = (address, slot, aside) => {
    const names = Object.keys(pointers).filter(name => pointers[name] === address);
    drawing.append(element("div", "word", span("pointer", names.length ? names[names.length - 1] + "→" : ""), span("address", hex(address)), slot, aside));
  };

  let address = frame.Start, depth = 0;
  for (const word of frame.Words.map(w => run.Words[w])) {
    if (callee && address < callee.SenderSP) break; // the arguments are drawn once, as the callee's locals
    const what = span("what", word.Label, ...word.Name ? [" ", element("b", "", word.Name)] : []);
    const slot = element("div", "slot " + word.Role, what, span("value " + (word.Type ?? ""), word.Text));
    slot.title = `${word.Type ?? word.Label}: ${word.Text}`;
    slot.classList.toggle("changed", !callee && word.Role !== "fixed" && previous.get(address) !== word.Text);
    let aside = span("aside");
    if (word.Role === "local" && frame.Start - address < method.Arguments * slotSize) {
      const pushed = run.Words[caller.Words[(caller.Start - address) / slotSize]];
      slot.classList.add("argument");
      aside = span("aside", pushed ? `also caller's ${pushed.Label}` : "pushed by the caller");
    } else if (address === pointers.sp && cacheRegister(state)) {
      aside = span("aside cached", "in " + cacheRegister(state));
    }
    add(address, slot, aside);
    address -= slotSize;
    depth += Number(word.Role === "stack");
  }
  for (; !callee && depth < method.MaxStack; depth++, address -= slotSize) {
    add(address, element("div", "slot free", span("what", `stack ${depth}`)), span("aside"));
  }
  return drawing;
}

/** @type {(step: Step) => void} */
function drawStack(step) {
  const pane = byId("stack"), frames = framesAt(at), previous = previousWords();
  byId("thread").textContent = `thread ${run.Threads[threadAt(at)]}, growing down`;
  const drawings = frames.map((frame, i) => drawFrame(frame, frames[i - 1], previous, step.State)).reverse();
  if (frames[frames.length - 1].Caller >= 0) drawings.unshift(element("p", "remark", "Older frames are not drawn."));
  fill(pane, drawings);
  pane.scrollTop = pane.scrollHeight;
}

/** @type {(frame: Frame, state: string | undefined) => void} */
function drawRegisters(frame, state) {
  const pointers = pointersOf(frame), cached = cacheRegister(state);
  byId("engine").textContent = state ? "of the template engine" : "as the zero engine's frame gives them";
  const rows = run.Registers.filter(role => role.Name === "bcp" || role.Name in pointers).flatMap(role => {
    const name = element("dt", "", role.Name, element("small", "", state ? role.Register : ""));
    name.title = role.Holds;
    return [name, element("dd", "", role.Name === "bcp" ? `bci ${instructionOf(frame).BCI}` : hex(pointers[role.Name]))];
  });
  const top = run.Words[frame.Words[frame.Words.length - 1]].Text;
  rows.push(element("dt", "", "top", element("small", "", cached)),
    element("dd", "", cached ? `${top} (${state})` : `not cached${state ? " (vtos)" : ""}`));
  fill(byId("registers"), rows);
}

/** Shows a step, or the nearest one that there is. @type {(step: number) => void} */
function show(step) {
  at = Math.max(0, Math.min(last, step));
  const frame = frameAt(at), instruction = instructionOf(frame), { State } = run.Steps[at];
  slider.valueAsNumber = at + 1;
  byId("position").textContent = `step ${at + 1} of ${last + 1}`;
  byId("instruction").textContent = instruction.Text;
  byId("summary").textContent = run.Forms[instruction.Op].Summary;
  byId("effect").textContent = run.Forms[instruction.Op].Effect;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(at === 0);
  for (const id of ["next", "over", "out", "last"]) byId(id).ariaDisabled = String(at === last);
  drawSource(run.Methods[frame.Method], instruction);
  drawBytecode(frame);
  drawEngines(instruction, State);
  drawRegisters(frame, State);
  drawStack(run.Steps[at]);
}

/** @type {(playing: boolean) => void} */
function play(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(() => at === last ? go(at) : show(at + 1), playInterval) : 0;
  byId("play").textContent = playing ? "Pause" : "Play";
}

/** Goes to a step at the reader's wish, and keeps it in the address, so that it can be passed on. @type {(step: number) => void} */
function go(step) {
  play(false);
  show(step);
  history.replaceState(null, "", `#${at + 1}`);
}

/** Goes to this thread's nearest step in a direction that is no deeper than a limit. @type {(direction: number, depth: number) => void} */
function seek(direction, depth) {
  let step = at + direction;
  while (step > 0 && step < last && (threadAt(step) !== threadAt(at) || depthAt(step) > depth)) step += direction;
  go(step);
}

/** Makes a click on a row go to the next step that is there. @type {(id: string, isThere: (frame: Frame, goal: number) => boolean) => void} */
function runToClicks(id, isThere) {
  byId(id).addEventListener("click", event => {
    const clicked = /** @type {HTMLElement} */ (event.target).closest("[data-goal]");
    if (!(clicked instanceof HTMLElement) || getSelection()?.toString()) return;
    for (let i = 1; i <= last + 1; i++) {
      const step = (at + i) % (last + 1);
      if (isThere(frameAt(step), Number(clicked.dataset.goal))) return go(step);
    }
  });
}

function drawDepths() {
  let path = "M0 0", deepest = 1;
  for (let step = 0; step <= last; step++) {
    if (step === 0 || depthAt(step) !== depthAt(step - 1)) path += `H${step}V${depthAt(step)}`;
    deepest = Math.max(deepest, depthAt(step));
  }
  byId("depths").setAttribute("viewBox", `0 0 ${last + 1} ${deepest}`);
  byId("depths").firstElementChild?.setAttribute("d", `${path}H${last + 1}V0Z`);
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => go(0),
  back: () => go(at - 1),
  next: () => go(at + 1),
  over: () => seek(1, depthAt(at)),
  out: () => seek(1, depthAt(at) - 1),
  last: () => go(last),
  play: () => timer ? go(at) : play(true),
  theme: () => {
    const { dataset } = document.documentElement;
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
  },
};

/** @type {Record<string, () => void>} */
const keys = {
  home: actions.first, end: actions.last, arrowleft: actions.back, arrowright: actions.next,
  "shift+arrowleft": () => seek(-1, depthAt(at)), "shift+arrowright": actions.over,
  o: actions.out, p: actions.play, t: actions.theme,
};

function start() {
  document.title = `${run.Title} – jvm explore`;
  byId("title").textContent = run.Title;
  byId("ending").textContent = run.Cut ? `Cut at the limit of ${last + 1} bytecodes: the program had more to run.` : `Recorded on the ${run.Engine} engine.`;
  byId("ending").classList.toggle("cut", run.Cut);
  slider.max = String(last + 1);
  slider.addEventListener("input", () => go(slider.valueAsNumber - 1));
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  addEventListener("keydown", event => {
    const key = event.key.toLowerCase(), action = event.shiftKey && keys["shift+" + key] || keys[key];
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  runToClicks("bytecode", (frame, goal) => frame.Method === frameAt(at).Method && frame.Instruction === goal);
  runToClicks("source", (frame, goal) =>
    run.Methods[frame.Method].Source === run.Methods[frameAt(at).Method].Source && instructionOf(frame).Line === goal);
  const follow = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
  addEventListener("hashchange", follow);
  addEventListener("resize", () => show(at));
  drawDepths();
  follow();
}

start();
