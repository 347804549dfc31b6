// Le bouton « Reprendre » : il refait, dans un noyau neuf, ce qu'il faut pour continuer la leçon.

import { aLOuverture, aUneBoite, estUnePause, suivre, trouver } from "./position.js";

const ADRESSE = new URL(location.href); // avant que JupyterLab ne la récrive

export function equiper(panneau, lab) {
  const cahier = panneau.content;
  suivre(cahier, lab.notebook.NotebookActions);
  // Sur un hub, ou rouvert par l'espace de travail, un notebook n'a pas d'ancre dans son adresse.
  const { rang, deduite } = aLOuverture(cahier, panneau.context.path.split("/").pop(), ADRESSE);
  let proposee = deduite ? cahier.widgets[rang] : null;
  if (rang > 0) panneau.revealed.then(() => ouvrirSur(cahier, rang));
  cahier.node.addEventListener("pointerdown", () => (proposee = null));
  const bouton = new lab.composants.ToolbarButton({
    label: "Reprendre où j'en étais",
    tooltip:
      "Exécute les cellules qui précèdent l'exercice en cours, ou celui que vous avez sélectionné",
    disabledTooltip: "Reprise en cours…",
    className: "atelier-reprendre",
    async onClick() {
      if (!bouton.enabled) return;
      bouton.enabled = false;
      const [genre, message] = await reprendre(panneau, lab, proposee).catch((erreur) => {
        return ["error", `La reprise a échoué : ${erreur.message}`];
      });
      lab.apputils.Notification.emit(message, genre, { autoClose: 15000 });
      bouton.enabled = true;
    },
  });
  if (!panneau.toolbar.insertAfter("cellType", "atelier-reprendre", bouton)) {
    panneau.toolbar.addItem("atelier-reprendre", bouton);
  }
}

// Rend le genre et le texte de l'avis à afficher, que JupyterLab coupe à 140 caractères.
async function reprendre({ content: cahier, sessionContext: session }, { notebook }, proposee) {
  const rang = trouver(cahier, cahier.activeCellIndex > 0 && cahier.activeCell !== proposee);
  const cible = cahier.widgets[rang];
  if (!rang)
    return ["info", "Rien à reprendre : commencez la leçon par le haut, avec Maj + Entrée."];
  cahier.deselectAll();
  cahier.activeCellIndex = rang;
  cahier.mode = "command";
  await montrer(cahier, cible);
  cible.node.focus({ preventScroll: true }); // depuis le bouton, Maj + Entrée n'exécuterait rien
  if (!session.session?.kernel) await session.startKernel();
  await session.ready;
  if (!session.session?.kernel) {
    return ["error", "Aucun noyau ne répond : relancez le cours, puis rechargez cette page."];
  }

  // Les rappels qui suivent une pause remplacent tout ce qui la précède. La réponse en cours n'est
  // pas exécutée : c'est peut-être elle qui a obligé à redémarrer.
  const avant = cahier.widgets.slice(0, aUneBoite(cible) ? rang + 1 : rang);
  const aExecuter = avant
    .slice(Math.max(avant.findLastIndex(estUnePause), 0))
    .filter(({ model }) => {
      return model.type === "code" && !model.getMetadata("tags")?.includes("skip-execution");
    });
  const echecs = [];
  // Une à une : d'un bloc, la première erreur annulerait toutes les suivantes. `runCell` ne touche
  // ni au mode ni à la sélection : l'apprenant peut déjà écrire sa réponse.
  const executer = (cell) =>
    notebook.runCell({
      cell,
      notebook: cahier.model,
      notebookConfig: cahier.notebookConfig,
      sessionContext: session,
      onCellExecutionScheduled() {},
      onCellExecuted() {},
    });
  for (const cellule of aExecuter) {
    if (cellule.isDisposed) continue;
    // Juste après une erreur, le noyau peut écarter une cellule sans l'exécuter.
    const reessayer = () => !erreurDe(cellule) && executer(cellule).catch(() => false);
    if (await executer(cellule).catch(reessayer)) continue;
    const erreur = erreurDe(cellule);
    if (!erreur || erreur.ename === "KeyboardInterrupt" || erreur.ename === "CancelledError") {
      await montrer(cahier, cellule);
      return [
        "warning",
        "La reprise a été interrompue à cette cellule. Si elle ne finit jamais, corrigez-la, puis reprenez.",
      ];
    }
    echecs.push(cellule);
  }
  if (cahier.activeCell === cible) await montrer(cahier, cible);
  if (!echecs.length)
    return ["success", "La leçon est prête : continuez à la cellule sélectionnée."];
  const numeros = echecs.slice(0, 5).map((c) => `[${c.model.executionCount}]`);
  const liste = numeros.join(", ") + (echecs.length > 5 ? "…" : "");
  const constat =
    echecs.length > 1 ? `les cellules ${liste} ont levé` : `la cellule ${liste} a levé`;
  return ["warning", `Continuez à la cellule sélectionnée. Plus haut, ${constat} une erreur.`];
}

function erreurDe(cellule) {
  return cellule.model?.outputs.toJSON().find((sortie) => sortie.output_type === "error");
}

// Les cellules se dessinent peu à peu : on y retourne jusqu'à ce que celle-ci ne bouge plus.
async function ouvrirSur(cahier, rang) {
  const cellule = cahier.widgets[(cahier.activeCellIndex = rang)];
  let geste = false;
  for (const nom of ["wheel", "pointerdown", "keydown", "touchstart"]) {
    document.addEventListener(nom, () => (geste = true), { once: true, capture: true });
  }
  for (let essais = 0, stables = 0; essais < 300 && stables < 5; essais++) {
    if (geste || cahier.activeCell !== cellule) return;
    const { top, height } = cellule.node.getBoundingClientRect();
    const fenetre = cahier.node.getBoundingClientRect();
    stables = height && top > fenetre.top - 10 && top < fenetre.bottom - 20 ? stables + 1 : 0;
    if (!stables && height) cellule.node.scrollIntoView({ block: "start" });
    if (!height) cahier.scrollToItem(rang, "start").catch(() => {});
    await new Promise((suite) => setTimeout(suite, 200));
  }
}

async function montrer(cahier, cellule) {
  const rang = cahier.widgets.indexOf(cellule);
  if (rang < 0) return;
  await cahier.scrollToItem(rang, "center").catch(() => {});
}
