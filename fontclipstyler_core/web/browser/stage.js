/** The picture: where it lies on the canvas, and drawing it. It draws only when something has changed. */

/** @import { Connection } from "./connection.js" */
/** @import { Point, View } from "./types.js" */
/** @typedef {{key: string, token: string, image: ImageBitmap, box: number[]}} Sheet An image, and the part of the photo that it shows. */

const MARGIN = 0.025; // of the canvas, round a fitted picture
const MAX_ZOOM = 16;
const DETAIL_DELAY_MS = 350;
const ACCENT = "#ff5fa8";
export const HANDLE_RADIUS = 9;

export class Stage {
  /** @type {View | undefined} */
  view;
  zoom = 1; // CSS pixels to one of the photo's
  /** @type {Point} Where the photo's corner lies, in CSS pixels. */
  origin = [0, 0];
  fitted = true;
  showsMask = false;
  showsOriginal = false;
  showsHandles = true;
  /** @type {number | undefined} The block under the pointer. */
  hovered;
  /** @type {{points: Point[], width: number, colour: string} | undefined} A stroke that is being drawn. */
  stroke;
  /** @type {{point: Point, radius: number} | undefined} */
  cursor;
  /** @type {Map<string, Sheet>} By slot: "picture", "original" or "mask", each also with " detail". */
  #sheets = new Map();
  /** @type {Set<string>} */
  #loading = new Set();
  #drawing = false;
  #detailTimer = 0;
  /** The token of the picture that is on the canvas. */
  shown = "";

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Connection} connection
   * @param {HTMLElement} zoomLabel
   */
  constructor(canvas, connection, zoomLabel) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.connection = connection;
    this.zoomLabel = zoomLabel;
    new ResizeObserver(() => (this.fitted ? this.fit() : this.moved())).observe(canvas);
  }

  /** @param {View} view */
  show(view) {
    const newPhoto = view.photo !== this.view?.photo;
    this.view = view;
    this.canvas.ariaBusy = "true"; // until it has been drawn
    if (newPhoto) {
      this.#sheets.clear();
      this.fit();
    }
    this.moved();
  }

  get #fittingZoom() {
    const [width, height] = this.view?.size ?? [1, 1];
    return (1 - 2 * MARGIN) * Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
  }

  fit() {
    this.zoom = this.#fittingZoom;
    this.fitted = true;
    this.pan(0, 0);
  }

  /**
   * @param {number} x
   * @param {number} y In CSS pixels. The picture never leaves the canvas.
   */
  pan(x, y) {
    const sides = [this.canvas.clientWidth, this.canvas.clientHeight];
    const [left, top] = [x, y].map((shift, axis) => {
      const spare = sides[axis] - (this.view?.size[axis] ?? 0) * this.zoom;
      const slack = this.fitted ? 0 : sides[axis] / 3;
      return Math.min(
        Math.max(this.origin[axis] + shift, Math.min(spare, spare / 2) - slack),
        Math.max(0, spare / 2) + slack,
      );
    });
    this.origin = [left, top];
    this.moved();
  }

  /**
   * @param {number} factor
   * @param {Point} [centre] In CSS pixels.
   */
  zoomBy(factor, [x, y] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const zoom = Math.min(
      Math.max(this.zoom * factor, Math.min(this.#fittingZoom, 1 / devicePixelRatio)),
      Math.max(MAX_ZOOM, this.#fittingZoom),
    );
    const kept = 1 - zoom / this.zoom;
    this.zoom = zoom;
    this.fitted = zoom === this.#fittingZoom;
    this.pan((x - this.origin[0]) * kept, (y - this.origin[1]) * kept);
  }

  /**
   * @param {Point} point In CSS pixels.
   * @returns {Point}
   */
  toPhoto([x, y]) {
    return [(x - this.origin[0]) / this.zoom - 0.5, (y - this.origin[1]) / this.zoom - 0.5];
  }

  /**
   * @param {Point} point
   * @returns {Point} In CSS pixels.
   */
  toCanvas([x, y]) {
    return [(x + 0.5) * this.zoom + this.origin[0], (y + 0.5) * this.zoom + this.origin[1]];
  }

  /**
   * The blocks whose outlines hold a point, for the pointer's shape. Python decides what a click picks.
   * @param {Point} point In CSS pixels.
   */
  blocksAt([x, y]) {
    this.context.resetTransform();
    const holding = this.view?.outlines.filter(({ points }) => this.context.isPointInPath(this.#path(points), x, y));
    return holding?.map(({ number }) => number) ?? [];
  }

  /** After any change: fetch what is now wanted, and draw. */
  moved() {
    for (const slot of ["picture", "original", "mask"]) this.#load(slot);
    clearTimeout(this.#detailTimer);
    this.#detailTimer = setTimeout(() => {
      for (const slot of ["picture", "original", "mask"]) this.#load(`${slot} detail`);
    }, DETAIL_DELAY_MS);
    this.redraw();
  }

  redraw() {
    if (this.#drawing) return;
    this.#drawing = true;
    requestAnimationFrame(() => {
      this.#drawing = false;
      this.#draw();
    });
  }

  /**
   * What a slot should hold now, if anything.
   * @param {string} slot
   */
  #wanted(slot) {
    const [kind, isDetail] = slot.split(" ");
    const { view } = this;
    if (!view || (kind === "mask" && !this.showsMask) || (kind === "original" && !this.showsOriginal)) return;
    const source = kind === "picture" && view.streaming ? "frame" : kind;
    const path = `image/${source}/${view.picture}`;
    const version = kind === "original" ? view.photo : path;
    if (!isDetail) return { key: version, path, box: [0, 0, ...view.size], token: view.picture };
    const overview = this.#sheets.get(kind)?.image.width ?? 0;
    const isEnough = overview >= view.size[0] * Math.min(1, (this.zoom * devicePixelRatio) / 1.25);
    if (view.streaming || isEnough) return;
    const corners = [this.toPhoto([0, 0]), this.toPhoto([this.canvas.clientWidth, this.canvas.clientHeight])].flat();
    const box = corners.map((side, k) => Math.min(Math.max(Math.round(side) + (k < 2 ? -2 : 3), 0), view.size[k % 2]));
    return {
      key: `${version} ${box}`,
      path: `${path}?${box.map((side) => `box=${side}`).join("&")}`,
      box,
      token: view.picture,
    };
  }

  /**
   * One request at a time for each slot, so that a quick dial skips to its latest picture.
   * @param {string} slot
   */
  async #load(slot) {
    const wanted = this.#wanted(slot);
    if (!wanted || this.#loading.has(slot) || this.#sheets.get(slot)?.key === wanted.key) return;
    const photo = this.view?.photo;
    this.#loading.add(slot);
    const answer = await this.connection.request(wanted.path);
    const image = answer && (await createImageBitmap(answer.blob));
    this.#loading.delete(slot);
    if (image && photo === this.view?.photo) {
      this.#sheets.get(slot)?.image.close();
      this.#sheets.set(slot, { ...wanted, image });
    }
    if (image || wanted.key !== this.#wanted(slot)?.key) this.moved();
  }

  /** @param {Point[]} points */
  #path(points, closed = true) {
    const path = new Path2D();
    for (const point of points) path.lineTo(...this.toCanvas(point));
    if (closed) path.closePath();
    return path;
  }

  #draw() {
    const { canvas, context, view } = this;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (!view) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingEnabled = this.zoom * devicePixelRatio < 4;
    const original = this.showsOriginal && this.#sheets.has("original");
    this.#drawSheets(original ? "original" : "picture");
    if (!original) this.#drawOverlays(view);
    this.zoomLabel.textContent = `${Math.round(100 * this.zoom * devicePixelRatio)}%`;
    this.shown = this.#sheets.get("picture")?.token ?? "";
    canvas.ariaBusy = String(this.#sheets.get("picture")?.key !== this.#wanted("picture")?.key);
    Object.assign(canvas.dataset, { shown: this.shown, zoom: this.zoom, origin: this.origin });
  }

  /** @param {string} kind */
  #drawSheets(kind) {
    const { context } = this;
    const [whole, detail] = [this.#sheets.get(kind), this.#sheets.get(`${kind} detail`)];
    if (!whole) return;
    const sheets =
      detail?.key.startsWith(`${whole.key} `) && this.#wanted(`${kind} detail`) ? [whole, detail] : [whole];
    const rectangles = sheets.map(({ box: [left, top, right, bottom] }) => {
      const [x, y] = this.toCanvas([left - 0.5, top - 0.5]);
      return /** @type {const} */ ([x, y, (right - left) * this.zoom, (bottom - top) * this.zoom]);
    });
    if (kind !== "mask") {
      context.fillStyle = this.#chequers;
      context.fillRect(rectangles[0][0] + 1, rectangles[0][1] + 1, rectangles[0][2] - 2, rectangles[0][3] - 2);
    }
    // The overview is left out under the detail, since both may be translucent.
    context.save();
    if (sheets.length > 1) {
      const around = new Path2D();
      around.rect(...rectangles[0]);
      around.rect(rectangles[1][0] + 1, rectangles[1][1] + 1, rectangles[1][2] - 2, rectangles[1][3] - 2);
      context.clip(around, "evenodd");
    }
    context.drawImage(whole.image, ...rectangles[0]);
    context.restore();
    if (sheets.length > 1) context.drawImage(sheets[1].image, ...rectangles[1]);
  }

  get #chequers() {
    const tile = new OffscreenCanvas(20, 20).getContext("2d");
    if (!tile) return "#777";
    tile.fillStyle = "#74747c";
    tile.fillRect(0, 0, 20, 20);
    tile.fillStyle = "#8a8a92";
    tile.fillRect(0, 0, 10, 10);
    tile.fillRect(10, 10, 10, 10);
    return this.context.createPattern(tile.canvas, "repeat") ?? "#777";
  }

  /** @param {View} view */
  #drawOverlays(view) {
    const { context, stroke, cursor } = this;
    context.lineCap = context.lineJoin = "round";
    if (this.showsMask) {
      context.globalAlpha = 0.6;
      this.#drawSheets("mask");
      context.globalAlpha = 1;
    }
    for (const { number, points } of view.outlines) {
      const picked = view.picked.includes(number);
      if (picked || number === this.hovered) this.#outline(this.#path(points), picked ? ACCENT : "#fff");
    }
    for (const [name, point] of Object.entries(this.showsHandles ? view.handles : {}))
      this.#drawHandle(name, this.toCanvas(point));
    if (stroke) {
      context.strokeStyle = stroke.colour;
      context.lineWidth = stroke.width;
      context.stroke(this.#path([stroke.points[0], ...stroke.points], false));
    }
    if (cursor) {
      const ring = new Path2D();
      ring.arc(...cursor.point, cursor.radius, 0, 2 * Math.PI);
      this.#outline(ring, "#fff");
    }
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   */
  #outline(path, colour) {
    for (const [strokeStyle, lineWidth] of [
      ["#0006", 3.5],
      [colour, 1.5],
    ]) {
      Object.assign(this.context, { strokeStyle, lineWidth });
      this.context.stroke(path);
    }
  }

  /**
   * @param {string} name
   * @param {Point} point In CSS pixels.
   */
  #drawHandle(name, [x, y]) {
    const { context } = this;
    /** @type {Record<string, string>} */
    const signs = {
      size: "M-3-3 3 3M-3 0v-3h3M3 0v3H0",
      turn: "M4 0A4 4 0 1 1 2-3.5M3-6v3H0",
      bend: "M-5 2.5Q0-7 5 2.5",
    };
    const disc = new Path2D();
    disc.arc(x, y, HANDLE_RADIUS, 0, 2 * Math.PI);
    context.fillStyle = "#fff";
    context.fill(disc);
    this.#outline(disc, ACCENT);
    context.save();
    context.translate(x, y);
    Object.assign(context, { strokeStyle: "#222", lineWidth: 1.3 });
    context.stroke(new Path2D(signs[name]));
    context.restore();
  }
}
