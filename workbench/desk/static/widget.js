// The desk as a notebook's output, which talks to desk/widget.py through the kernel.
import { Desk } from "./desk.js";

/** @param {{model: WidgetModel, el: HTMLElement}} widget */
export function render({ model, el }) {
  /** Several views can share one model, so an answer is told by its key. @type {Map<string, (answer: object) => void>} */
  const waiting = new Map();
  const received = (/** @type {{key: string}} */ answer) => {
    if ("pending" in answer) return;
    waiting.get(answer.key)?.(answer);
    waiting.delete(answer.key);
  };
  model.on("msg:custom", received);
  const desk = new Desk((message) =>
    new Promise((done) => {
      waiting.set(message.key, done);
      model.send(message);
    })
  );
  el.append(desk.root);
  desk.start(desk.root);
  return () => {
    desk.link.close();
    model.off("msg:custom", received);
  };
}
