// Keeps schedlab's open notebooks true: their tabs, their saved pictures, their results and their lists of labs.

import { followBriefs, withdrawOutdatedResults } from "./results.js";

export const MIME_TYPE = "application/vnd.schedlab.panel+json";

export const isOurs = (notebook) => notebook.model?.getMetadata("kernelspec")?.name === "schedlab";
export const folderOf = (notebook) => notebook.context.localPath.split("/").slice(0, -1).join("/");

function* outputsOf(notebook) {
  for (const cell of notebook?.model?.cells ?? []) {
    for (let place = 0; place < (cell.outputs?.length ?? 0); place++) yield cell.outputs.get(place);
  }
}

const isList = (output) => String(output.data["text/html"]).includes('<div class="sl-labs">');

function nameTab(notebook) {
  const lab = notebook.context.localPath.match(/(?:^|\/)(?:\d+-)?([^/]+)\/lab\.ipynb$/)?.[1];
  // JupyterLab renames a file whose tab gets another label. If that cannot be switched off, the label stays.
  if (lab && notebook.title.changed.disconnect(notebook._onTitleChanged, notebook)) notebook.title.label = lab;
}

export function tendNotebooks(notebooks, connection) {
  let result;

  function renewStills(state) {
    if (!state?.result) return;
    notebooks.forEach((notebook) => {
      for (const output of outputsOf(notebook)) {
        const saved = output.data[MIME_TYPE];
        if (saved?.variant !== state.variant || saved.result === state.result) continue;
        output.setData({ data: { ...output.data, "text/html": state.still, [MIME_TYPE]: { ...saved, result: state.result } } });
      }
    });
  }

  function askForList() {
    if ([...outputsOf(notebooks.currentWidget)].some(isList)) connection.send({ do: "list" });
  }

  function renewLists(html) {
    const notebook = notebooks.currentWidget;
    for (const output of [...outputsOf(notebook)].filter(isList)) {
      // Nothing of the learner's has changed, so closing the tab must not ask about saving.
      const wasDirty = notebook.model.dirty;
      output.setData({ data: { ...output.data, "text/html": html } });
      notebook.model.dirty = wasDirty;
    }
  }

  notebooks.widgetAdded.connect(async (tracker, notebook) => {
    await notebook.context.ready;
    if (!isOurs(notebook)) return;
    notebook.addClass("sl-notebook");
    nameTab(notebook);
    followBriefs(notebook.model, connection, MIME_TYPE);
    withdrawOutdatedResults(notebook.model, connection.state);
    renewStills(connection.state);
    askForList();
    // An exam may be running though no cluster is, as after a restart of Jupyter.
    connection.want();
  });
  notebooks.currentChanged.connect(askForList);
  connection.listen((message) => {
    if (message?.list) return renewLists(message.list);
    renewStills(message);
    notebooks.filter(isOurs).forEach((notebook) => withdrawOutdatedResults(notebook.model, message));
    if (message?.result && result !== (result = message.variant + message.result)) askForList();
  });
}
