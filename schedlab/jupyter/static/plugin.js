// schedlab's plugin for JupyterLab and Jupyter Notebook. Only JupyterLab has room for a workbench.

import { keepColumns } from "./columns.js";
import { Connection } from "./connection.js";
import { followDisk } from "./documents.js";
import { MIME_TYPE, isOurs, tendNotebooks } from "./notebooks.js";
import { PanelView } from "./panel.js";
import { Workbench } from "./workbench.js";

const PACKAGES = [
  "@lumino/widgets",
  "@jupyterlab/application",
  "@jupyterlab/notebook",
  "@jupyterlab/rendermime",
  "@jupyterlab/ui-components",
  "@jupyterlab/fileeditor",
  "@jupyterlab/apputils",
];
const DISCONNECTED = "Not connected to the Jupyter server. The panel comes back when the server does.";

/** Returns what ends it. */
function showLive(root, connection, open) {
  const view = new PanelView(root, (click) => connection.send(click), open);
  view.disconnect("Connecting…");
  return connection.listen((message) => {
    if (!message) view.disconnect(DISCONNECTED);
    else if ("body" in message) view.show(message);
  });
}

/** A `lab` cell's output. While another lab runs, or none, it is the picture that was saved with it. */
function rendererClass(Widget, connection, showInCell) {
  return class extends Widget {
    async renderModel(model) {
      this.model = model;
      if (this.stopListening) return this.isLive || this.switchTo(false);
      this.switchTo(false);
      this.stopListening = connection.listen((message) => {
        if (!message || !("body" in message)) return;
        const isOwn = message.has_exam || message.variant === this.model.data[MIME_TYPE].variant;
        const isLive = isOwn && Boolean(message.has_exam || message.is_up || this.isLive);
        if (isLive !== this.isLive) this.switchTo(isLive);
      });
    }

    switchTo(isLive) {
      this.stopShowing?.();
      this.isLive = isLive;
      this.node.innerHTML = isLive ? "<div></div>" : this.model.data["text/html"];
      this.stopShowing = isLive ? showInCell(this.node.firstChild) : undefined;
    }

    dispose() {
      this.stopShowing?.();
      this.stopListening?.();
      super.dispose();
    }
  };
}

export async function plugin(shared) {
  const [{ Widget }, { ILabShell }, { INotebookTracker }, { IRenderMimeRegistry }, { LabIcon }, { IEditorTracker }, dialogs] =
    await Promise.all(PACKAGES.map(shared));
  return {
    id: "schedlab:workbench",
    autoStart: true,
    requires: [INotebookTracker, IRenderMimeRegistry],
    optional: [ILabShell, IEditorTracker],
    activate(app, notebooks, renderers, shell, editors) {
      for (const path of ["../panel.css", "workbench.css"]) {
        const href = new URL(path, import.meta.url);
        document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
      }
      const connection = new Connection(app.serviceManager.serverSettings);
      tendNotebooks(notebooks, connection);
      followDisk(app, notebooks, editors, dialogs);
      notebooks.widgetAdded.connect((tracker, notebook) => notebook.context.ready.then(() => isOurs(notebook) && keepColumns(notebook)));

      const openInNewPage = (path) => app.commands.execute("docmanager:open", { path });
      let showInCell = (root) => showLive(root, connection, openInNewPage);
      if (shell) {
        const workbench = new Workbench(app, shell, notebooks, connection, Widget, LabIcon);
        showLive(workbench.panelRoot, connection, (path) => workbench.startNotebook(path));
        showInCell = (root) => workbench.pointToPanel(root);
      }
      const Renderer = rendererClass(Widget, connection, showInCell);
      renderers.addFactory({ safe: false, mimeTypes: [MIME_TYPE], createRenderer: () => new Renderer() }, 0);
    },
  };
}
