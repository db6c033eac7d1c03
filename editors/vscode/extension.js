// @ts-check
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function activate() {
  const command = vscode.workspace.getConfiguration("spacec").get("path", "spacec");
  client = new LanguageClient("spacec", "Space", { command, args: ["lsp"] }, { documentSelector: ["space"] });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`"${command} lsp" did not start. Install spacec, or set spacec.path.`);
  }
}

/** @returns {Promise<void> | undefined} */
function deactivate() {
  return client?.isRunning() ? client.stop() : undefined;
}

module.exports = { activate, deactivate };
