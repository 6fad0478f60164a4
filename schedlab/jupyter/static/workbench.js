// Arranges JupyterLab when a lab starts: the notebook, a terminal under it, and the panel beside both.

import { folderOf, isOurs } from "./notebooks.js";

const PANEL_SHARE = 0.5;
const MOST_PANEL_PIXELS = 860;
const TERMINAL_SHARE = 0.3;
const STARTS_A_LAB = /Lab\.(start|drill)\(/;
const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path class="jp-icon3" fill="#616161"
  fill-rule="evenodd" d="M2 3h9v18H2zm2 2v14h5V5zm9-2h9v18h-9zm2 2v14h5V5zM5 6h3v3H5zm0 4h3v3H5zm11-4h3v3h-3z"/></svg>`;

const nameOf = (widget) => widget.content?.session?.name ?? "";
const isLabTerminal = (widget) => nameOf(widget).startsWith("lab_");
const isDocument = (widget) => Boolean(widget.context);

export class Workbench {
  constructor(app, shell, notebooks, connection, Widget, LabIcon) {
    Object.assign(this, { app, shell, notebooks, arranged: Promise.resolve() });
    const panel = (this.panel = new Widget());
    panel.id = "schedlab-panel";
    Object.assign(panel.title, { caption: "schedlab panel", icon: new LabIcon({ name: "schedlab:panel", svgstr: ICON }) });
    this.panelRoot = panel.node.appendChild(Object.assign(document.createElement("div"), { className: "sl-docked" }));
    panel.onAfterShow = () => connection.want();
    shell.add(panel, "right", { rank: 0 });
    app.restored.then(() => (this.followWidth(), this.keepStripForTerminals()));

    const arrange = (...what) => (this.arranged = this.arranged.then(() => this.arrange(...what)).catch(console.error));
    notebooks.widgetAdded.connect((tracker, notebook) => {
      const { started, folder } = connection.state ?? {};
      if (started && (!this.hasShownPanel || folder === folderOf(notebook))) arrange(folder, false);
    });
    // In a new layout the file browser is open, and a learner who begins at start-here has no use for it.
    shell.restored.then(({ fresh }) => {
      if (fresh && location.pathname.endsWith("/start-here.ipynb")) app.restored.then(() => shell.collapseLeft());
    });
    let started;
    connection.listen((message) => {
      if (message?.is_idle) started ??= "";
      if (!message?.started || message.started === started) return;
      const isNew = started !== undefined;
      started = message.started;
      arrange(message.folder, isNew);
    });
  }

  /** `folder` is that of the notebook that started the lab, or null. */
  async arrange(folder, isNew) {
    await this.app.restored;
    const open = this.notebooks.filter(() => true);
    await Promise.all(open.map((notebook) => notebook.context.ready));
    // A page that is opened for other work, while a lab happens to run, is left alone.
    if (!isNew && !open.some(isOurs)) return;
    this.showPanel();
    const beside = open.filter((notebook) => folderOf(notebook) === folder);
    const notebook = beside.find((notebook) => notebook === this.notebooks.currentWidget) ?? beside[0];
    if (notebook) await this.showTerminal(folder, notebook);
  }

  showPanel() {
    this.hasShownPanel = true;
    if (this.panel.isVisible) return;
    this.shell.collapseLeft();
    this.shell.activateById(this.panel.id);
    this.shareWidth();
  }

  /** JupyterLab would take all of a lost width from the notebook. */
  followWidth() {
    let width;
    new ResizeObserver(([{ contentRect }]) => {
      if (width !== (width = contentRect.width) && this.panel.isVisible) this.shareWidth();
    }).observe(this.split.node);
    let wasCollapsed = this.shell.leftCollapsed;
    this.shell.layoutModified.connect(() => {
      if (wasCollapsed !== (wasCollapsed = this.shell.leftCollapsed) && this.panel.isVisible) this.shareWidth();
    });
  }

  /** What divides the window between the left sidebar, the documents and the right sidebar. */
  get split() {
    let split = this.panel.parent;
    while (!split.setRelativeSizes) split = split.parent;
    return split;
  }

  shareWidth() {
    const left = this.shell.leftCollapsed ? 0 : this.split.widgets[0].node.offsetWidth;
    const rest = this.split.node.offsetWidth - left;
    const panel = Math.min(PANEL_SHARE * rest, MOST_PANEL_PIXELS);
    this.split.setRelativeSizes([left, rest - panel, panel]);
  }

  /** JupyterLab opens a document beside whatever has the focus. One that is dragged to the terminal stays there. */
  keepStripForTerminals() {
    const placed = new WeakSet(this.shell.widgets("main"));
    this.shell.layoutModified.connect(() => {
      for (const widget of [...this.shell.widgets("main")].filter((widget) => !placed.has(widget))) {
        placed.add(widget);
        if (isDocument(widget)) this.liftFromStrip(widget);
      }
    });
  }

  liftFromStrip(opened) {
    const groups = [...opened.parent.tabBars()].map((bar) => bar.titles.map((title) => title.owner));
    const own = groups.find((group) => group.includes(opened)).filter((widget) => widget !== opened);
    const terminal = own.find(isLabTerminal);
    if (!terminal || own.some(isDocument) || this.shell.mode === "single-document") return;
    const elsewhere = groups.filter((group) => !group.includes(opened)).flat();
    const ref = elsewhere.find((widget) => widget === this.notebooks.currentWidget) ?? elsewhere.find(isDocument) ?? elsewhere[0];
    this.shell.add(opened, "main", ref ? { mode: "tab-after", ref: ref.id } : { mode: "split-top", ref: terminal.id });
    if (!ref) this.shorten(terminal);
  }

  /** Each folder has one terminal, so a lab that is taken up again has its history and its open editor. */
  async showTerminal(folder, notebook) {
    const { commands, serviceManager } = this.app;
    if (!serviceManager.terminals.isAvailable()) return;
    const sum = [...folder].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 46649, 0);
    const name = `lab_${folder.split("/").pop().replace(/\W/g, "_")}_${sum.toString(36)}`;
    const earlier = [...this.shell.widgets("main")].filter(isLabTerminal);
    if (earlier.some((widget) => nameOf(widget) === name)) return;

    await serviceManager.terminals.refreshRunning();
    const terminal = await commands.execute("terminal:create-new", { name, cwd: folder });
    const place = earlier.length ? { mode: "tab-after", ref: earlier[0].id } : { mode: "split-bottom", ref: notebook.id };
    this.shell.add(terminal, "main", place);
    earlier.forEach((widget) => widget.close());
    if (!earlier.length) this.shorten(terminal);
    // The learner is pressing Shift+Enter, and the next press must not go to the shell.
    this.shell.activateById(notebook.id);
  }

  shorten(terminal) {
    const layout = terminal.parent.saveLayout?.();
    const visit = (area) => {
      if (area?.orientation === "vertical" && area.children.length === 2 && area.children[1].widgets?.includes(terminal)) {
        area.sizes = [1 - TERMINAL_SHARE, TERMINAL_SHARE];
      }
      area?.children?.forEach(visit);
    };
    visit(layout?.main);
    terminal.parent.restoreLayout?.(layout);
  }

  /** Open a lab's notebook among the others, and run the cell that starts the lab. */
  async startNotebook(path) {
    const ref = this.notebooks.currentWidget?.id;
    const notebook = await this.app.commands.execute("docmanager:open", { path, options: { mode: "tab-after", ref } });
    await notebook.context.ready;
    await notebook.sessionContext.ready;
    const isStart = (cell) => cell.type === "code" && STARTS_A_LAB.test(cell.sharedModel.getSource());
    const place = [...notebook.model.cells].findIndex(isStart);
    if (place < 0 || this.notebooks.currentWidget !== notebook) return;
    notebook.content.deselectAll();
    notebook.content.activeCellIndex = place;
    await this.app.commands.execute("notebook:run-cell");
  }

  pointToPanel(root) {
    root.className = "sl sl-pointer";
    root.innerHTML = "The live panel is at the right. <button>Show it</button>";
    root.querySelector("button").onclick = () => this.showPanel();
  }
}
