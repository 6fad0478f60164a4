// Keeps open documents as they are on the disk. JupyterLab reads a file once, and saves its copy over any later change.

import { isOurs } from "./notebooks.js";

const POLL_MS = 1500;
const IN_A_LABS_FILES = /^(.*\/|)[^/]+-files\//;
// JupyterLab and schedlab write these by themselves.
const AUTOMATIC_METADATA = new Set(["language_info", "kernelspec", "schedlab", "trusted"]);

class FollowedDocument {
  constructor(context, contents) {
    Object.assign(this, { context, contents, model: context.model, beingSaved: null });
    context.saveState.connect((sender, state) => (this.beingSaved = state === "started" ? this.text : null));
  }

  async follow() {
    const known = this.context.contentsModel.hash;
    const onDisk = await this.read({ content: false, hash: true });
    if (this.context.isDisposed || known !== this.context.contentsModel.hash) return;
    // A file that is being replaced is missing for a moment.
    const isGone = !onDisk && this.wasMissing;
    this.wasMissing = !onDisk;
    if (isGone) await this.onDeleted?.();
    else if (onDisk && (onDisk.hash !== known || this.isStale?.(onDisk))) await this.onChanged();
  }

  /** Returns null if there is no such file. */
  read(options) {
    return this.contents.get(this.context.path, options).catch((error) => {
      if (error.response?.status !== 404) throw error;
      return null;
    });
  }
}

/** A file that a reset or an undo rewrites. The disk wins, and typing that was not saved is put beside the folder. */
class LabFile extends FollowedDocument {
  constructor(context, contents, tellOfCopy) {
    super(context, contents);
    Object.assign(this, { tellOfCopy, editors: new Set(), labFolder: context.path.match(IN_A_LABS_FILES)[1] });
  }

  get text() {
    return this.model.toString();
  }

  /** JupyterLab takes an empty file's hash, but keeps the text that it had. */
  isStale(onDisk) {
    return onDisk.size === 0 && this.text !== "" && !this.model.dirty;
  }

  async onChanged() {
    const onDisk = await this.read({ content: true, type: "file", format: "text" });
    const text = onDisk?.content.replace(/\r\n?/g, "\n");
    if (!onDisk || text === this.beingSaved) return;
    const copy = text === this.text ? "" : await this.keepTyping();
    await this.context.revert();
    if (!text) this.model.fromString("");
    this.model.dirty = false;
    if (copy) this.tellOfCopy(`${this.context.localPath} has changed on the disk, and the editor now shows that text.`, copy);
  }

  /** Saving would bring the file back, with no question. */
  async onDeleted() {
    const [copy, path] = [await this.keepTyping(), this.context.localPath];
    this.editors.forEach((editor) => editor.dispose());
    if (copy) this.tellOfCopy(`${path} was deleted, so its editor is closed.`, copy);
  }

  /** Returns the copy's path, if one was needed. Its place and its ending keep kubelets and kubectl from reading it. */
  async keepTyping() {
    if (!this.model.dirty) return "";
    const time = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
    const path = `${this.labFolder}${this.context.contentsModel.name}.unsaved-${time}.txt`;
    // The learner may still be typing.
    for (let kept; kept !== this.text; ) {
      kept = this.text;
      await this.contents.save(path, { type: "file", format: "text", content: kept });
    }
    return path;
  }
}

/** It may be open in several browser tabs. Only one in which the learner has worked saves it by itself. */
class LabNotebook extends FollowedDocument {
  constructor(context, contents) {
    super(context, contents);
    this.startAfresh();
    this.model.contentChanged.connect(() => this.noteChange());
    this.model.stateChanged.connect(() => this.noteChange());
    context.saveState.connect((sender, state) => {
      if (state === "started") this.lastSent = this.text;
      if (state === "completed") Object.assign(this, { saved: this.lastSent, hasEdits: this.lastSent !== this.text });
    });
  }

  /** All that a learner can change. Outputs are left out, since the panel renews them. A run changes the cell's count. */
  get text() {
    const own = (metadata) => Object.entries(metadata).filter(([key]) => !AUTOMATIC_METADATA.has(key));
    const cells = [...this.model.cells].map((cell) => [
      cell.type,
      cell.sharedModel.getSource(),
      cell.executionCount,
      own(cell.metadata),
    ]);
    return JSON.stringify([cells, own(this.model.metadata), this.model.getMetadata("kernelspec")?.name]);
  }

  startAfresh() {
    Object.assign(this, { saved: this.text, hasEdits: false, wasUsed: false });
    this.model.dirty = false;
  }

  noteChange() {
    // The model must not be changed while it reports a change.
    queueMicrotask(() => {
      if (this.context.isDisposed) return;
      this.hasEdits ||= this.text !== this.saved;
      this.wasUsed ||= this.hasEdits;
      if (!this.wasUsed) this.model.dirty = false;
    });
  }

  /** If both tabs have edits, JupyterLab asks at the next save which to keep. */
  async onChanged() {
    if (this.hasEdits || this.beingSaved) return;
    await this.context.revert();
    this.startAfresh();
  }
}

export function followDisk(app, notebooks, editors, { Dialog, showDialog }) {
  const { contents } = app.serviceManager;
  const followed = new Map();

  async function tellOfCopy(what, path) {
    const { button } = await showDialog({
      title: "Your unsaved typing is kept",
      body: `${what} What you had typed is in ${path}`,
      buttons: [Dialog.cancelButton({ label: "Close" }), Dialog.okButton({ label: "Open it" })],
    });
    if (button.accept) await app.commands.execute("docmanager:open", { path });
  }

  function follow(context, create) {
    if (!followed.has(context)) followed.set(context, create());
    context.disposed.connect(() => followed.delete(context));
    return followed.get(context);
  }

  // A collaborative document follows the disk already.
  notebooks.widgetAdded.connect(async (tracker, notebook) => {
    const { context } = notebook;
    await context.ready;
    if (isOurs(notebook) && !context.model.collaborative) follow(context, () => new LabNotebook(context, contents));
  });
  /** A folder of that name is a lab's if a journal is beside it. */
  async function isLabFile(path) {
    const folder = path.match(IN_A_LABS_FILES)?.[1];
    return folder !== undefined && (await contents.get(folder)).content.some(({ name }) => name.endsWith(".journal.json"));
  }

  editors?.widgetAdded.connect(async (tracker, editor) => {
    const { context } = editor;
    await context.ready;
    if (context.model.collaborative || !(await isLabFile(context.path)) || editor.isDisposed) return;
    follow(context, () => new LabFile(context, contents, tellOfCopy)).editors.add(editor);
  });

  async function poll() {
    if (!document.hidden) await Promise.all([...followed.values()].map((each) => each.follow().catch(console.warn)));
    setTimeout(poll, POLL_MS);
  }
  poll();
}
