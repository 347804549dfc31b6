// Ce que JupyterLab attend d'une extension précompilée : `init` reçoit ses modules, `get` rend la
// nôtre. Ces fichiers restent hors d'un dossier static/, que le navigateur ne rechargerait jamais.
(() => {
  const ici = document.currentScript.src;
  const PARTIES = ["aides", "discussion", "enregistrement", "panneau", "reprise"];
  let partages;

  async function emprunter(nom) {
    const [version] = Object.values(partages[`@jupyterlab/${nom}`]);
    return (await version.get())();
  }

  async function extension() {
    const [parties, [notebook, docmanager, apputils, composants]] = await Promise.all([
      Promise.all(PARTIES.map((nom) => import(new URL(`${nom}.js`, ici)))),
      Promise.all(["notebook", "docmanager", "apputils", "ui-components"].map(emprunter)),
    ]);
    return {
      id: "atelier:lecons",
      autoStart: true,
      requires: [notebook.INotebookTracker, docmanager.IDocumentManager],
      activate(application, notebooks, documents) {
        const lab = { application, documents, notebook, apputils, composants };
        const feuille = { rel: "stylesheet", href: new URL("style.css", ici) };
        document.head.append(Object.assign(document.createElement("link"), feuille));
        const equiper = async (panneau) => {
          await panneau.context.ready;
          if (!panneau.model?.getMetadata("atelier")) return; // ce n'est pas une leçon
          for (const partie of parties) partie.equiper(panneau, lab);
        };
        notebooks.forEach(equiper);
        notebooks.widgetAdded.connect((_, panneau) => equiper(panneau));
      },
    };
  }

  (window._JUPYTERLAB ??= {}).atelier = {
    init: (modules) => void (partages = modules),
    get: () => extension().then((greffon) => () => greffon),
  };
})();
