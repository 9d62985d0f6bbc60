/** Turns the pointer, the wheel and the keyboard on the picture into actions, or into panning and zooming. */

import { HANDLE_RADIUS } from "./stage.js";
import { randomToken } from "./types.js";

/** @import { Connection } from "./connection.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Point } from "./types.js" */
/** @typedef {{kind: string, start: Point, gesture: string, moved: boolean}} Drag Its kind is "pan", "draw" or a handle. */

const CLICK_SLOP = 5; // CSS pixels that a click may slip
const DOUBLE_CLICK_MS = 450;
const KEY_STEP = 10;
/** @type {Record<string, string>} The tools that draw, and the colour of each one's stroke. */
const INKS = { brush: "#ff2d9599", eraser: "#ffffff99", find: "#35c8ff99", add: "#fff" };
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Gestures {
  tool = "pick";
  /** @type {Map<number, Point>} The pointers that are down, in CSS pixels. */
  #pointers = new Map();
  /** @type {Drag | undefined} */
  #drag;
  /** @type {{time: number, place: Point} | undefined} The end of the gesture that last added text. */
  #added;

  /**
   * @param {Stage} stage
   * @param {Connection} connection
   * @param {{brushSize: () => number, choose: (tool: string) => void}} toolbar
   */
  constructor(stage, connection, toolbar) {
    this.stage = stage;
    this.connection = connection;
    this.toolbar = toolbar;
    const { canvas } = stage;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId) && this.cancel());
    canvas.addEventListener("pointerleave", () => this.#hover());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.#key(event));
  }

  cancel() {
    this.#drag = this.stage.stroke = undefined;
    this.stage.redraw();
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #place(event) {
    const { left, top } = this.stage.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {Point} point In CSS pixels. */
  #handleAt(point) {
    const { stage } = this;
    const handles = Object.entries(stage.view?.handles ?? {});
    if (this.tool !== "pick" || !handles.length) return;
    const near = handles.find(([, place]) => distance(stage.toCanvas(place), point) < 2 * HANDLE_RADIUS);
    return near?.[0] ?? (stage.blocksAt(point).includes(stage.view?.picked[0] ?? 0) ? "move" : undefined);
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const start = this.#place(event);
    this.stage.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, start);
    // A second finger means a zoom, so what the first began is dropped. So is the second half of a double click.
    const added = this.#added;
    const repeats =
      added && event.timeStamp - added.time < DOUBLE_CLICK_MS && distance(added.place, start) < 2 * CLICK_SLOP;
    if (this.#pointers.size > 1 || repeats) return this.cancel();
    const kind = event.button ? "pan" : this.tool in INKS ? "draw" : (this.#handleAt(start) ?? "pan");
    this.#drag = { kind, start, gesture: randomToken(), moved: event.button > 0 };
    if (kind === "draw") this.#extendStroke(start);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { stage } = this;
    const point = this.#place(event);
    const before = this.#pointers.get(event.pointerId);
    if (event.pointerType !== "touch") this.#hover(point);
    if (!before) return;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, point);
    const drag = this.#drag;
    if (other) {
      stage.zoomBy(distance(point, other) / (distance(before, other) || 1), [
        (before[0] + other[0]) / 2,
        (before[1] + other[1]) / 2,
      ]);
      stage.pan((point[0] - before[0]) / 2, (point[1] - before[1]) / 2);
    } else if (drag) {
      drag.moved ||= distance(point, drag.start) > CLICK_SLOP;
      if (drag.kind === "draw") this.#extendStroke(point);
      else if (drag.kind === "pan") stage.pan(point[0] - before[0], point[1] - before[1]);
      else if (drag.moved) this.#dragHandle(drag.kind, drag.start, point, drag.gesture);
    }
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const drag = this.#drag;
    this.#pointers.delete(event.pointerId);
    this.#drag = undefined;
    if (drag?.kind === "draw") this.#finishStroke(event.timeStamp);
    else if (drag && !drag.moved) this.#click(drag.start, event.shiftKey, event.pointerType !== "touch");
  }

  /** @param {Point} [point] In CSS pixels. */
  #hover(point) {
    const { stage, tool } = this;
    const brushing = tool in INKS && tool !== "add";
    const hovered = point && ["pick", "join"].includes(tool) ? stage.blocksAt(point).at(-1) : undefined;
    const cursor = point && brushing ? { point, radius: this.toolbar.brushSize() / 2 } : undefined;
    const pointing = hovered ? "pointer" : tool === "pick" ? "" : "crosshair";
    stage.canvas.style.cursor = point && this.#handleAt(point) ? "move" : pointing;
    if (hovered === stage.hovered && !cursor && !stage.cursor) return;
    Object.assign(stage, { hovered, cursor }).redraw();
  }

  /**
   * @param {Point} place In CSS pixels.
   * @param {boolean} adding
   * @param {boolean} typing Whether the keyboard should go to the words. On a phone it would cover the picture.
   */
  #click(place, adding, typing) {
    const point = this.stage.toPhoto(place);
    const slack = 12 / this.stage.zoom;
    if (this.tool === "eyedropper") this.connection.send("colour_at", { point });
    else if (this.tool === "join") this.connection.send("join_at", { point, slack });
    else this.connection.send("pick_at", { point, slack, adding, typing });
    this.toolbar.choose("pick");
  }

  /**
   * @param {string} handle
   * @param {Point} start
   * @param {Point} end In CSS pixels.
   * @param {string} gesture
   */
  #dragHandle(handle, start, end, gesture) {
    this.connection.send(
      "drag",
      { handle, start: this.stage.toPhoto(start), end: this.stage.toPhoto(end) },
      { gesture },
    );
  }

  /** @param {Point} point In CSS pixels. */
  #extendStroke(point) {
    const { stage, tool } = this;
    stage.stroke ??= { points: [], width: tool === "add" ? 2 : this.toolbar.brushSize(), colour: INKS[tool] };
    stage.stroke.points.push(stage.toPhoto(point));
    stage.redraw();
  }

  /** @param {number} time */
  #finishStroke(time) {
    const { stage, tool } = this;
    if (!stage.stroke) return;
    const { points, width } = stage.stroke;
    if (tool === "add") {
      this.connection.send("add_text", { points, text: stage.canvas.dataset.newText });
      this.#added = { time, place: stage.toCanvas(points[points.length - 1]) };
      this.toolbar.choose("pick");
    } else {
      this.connection.send("stroke", { tool, points, radius: width / 2 / stage.zoom });
    }
    this.cancel();
  }

  /** @param {WheelEvent} event A touchpad's pinch arrives as the wheel with Ctrl. */
  #wheel(event) {
    event.preventDefault();
    const unit = event.deltaMode ? 30 : 1;
    if (event.ctrlKey || event.metaKey) {
      this.stage.zoomBy(Math.exp(-Math.max(-30, Math.min(30, event.deltaY * unit)) / 100), this.#place(event));
    } else {
      this.stage.pan(-event.deltaX * unit, -event.deltaY * unit);
    }
  }

  /**
   * With the pick tool, arrows move added text or pan. With another they move a pointer, which draws while Shift is
   * held. Enter is its click, and ends its stroke.
   * @param {KeyboardEvent} event
   */
  #key(event) {
    const { stage } = this;
    const arrow = ARROWS[event.key]?.map((side) => side * KEY_STEP);
    /** @type {Point} */
    const here = stage.cursor?.point ?? [stage.canvas.clientWidth / 2, stage.canvas.clientHeight / 2];
    /** @type {Point} */
    const there = [here[0] + (arrow?.[0] ?? 0), here[1] + (arrow?.[1] ?? 0)];
    if (!arrow && event.key !== "Enter") return;
    event.preventDefault();
    if (arrow && this.tool === "pick") {
      if (stage.view?.handles.size) this.#dragHandle("move", here, there, randomToken());
      else stage.pan(-4 * arrow[0], -4 * arrow[1]);
    } else if (arrow) {
      stage.cursor = { point: there, radius: this.toolbar.brushSize() / 2 };
      if (event.shiftKey && this.tool in INKS) for (const point of [here, there]) this.#extendStroke(point);
      stage.redraw();
    } else if (this.tool === "add" && !stage.cursor) {
      this.connection.send("add_text", { text: stage.canvas.dataset.newText });
      this.toolbar.choose("pick");
    } else if (this.tool in INKS) {
      this.#extendStroke(here);
      this.#finishStroke(-Infinity);
    } else {
      this.#click(here, event.shiftKey, true);
    }
  }
}

/**
 * @param {Point} first
 * @param {Point} second
 */
function distance(first, second) {
  return Math.hypot(first[0] - second[0], first[1] - second[1]);
}
