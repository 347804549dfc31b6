// Où en est l'apprenant ? Le notebook le retient, car JupyterLab se rouvre toujours en haut.

const CLE = "atelier_position";
const EXERCICE = /^(?:enonce|reponse|validation|indices|solution)-(.+)/;

const rangDe = (cahier, id) => cahier.widgets.findIndex((cellule) => cellule.model.id === id);
const retenue = (cahier) => rangDe(cahier, cahier.model.getMetadata(CLE));
const sorties = (cellule) => cellule.model.outputs?.toJSON() ?? [];
const reussie = (cellule) => sorties(cellule).some((sortie) => sortie.metadata?.atelier?.reussi);

export const estUnePause = (cellule) => /^pause(-\d+)?$/.test(cellule.model.id);

// Modifier une réponse y ramène la position. Exécuter une cellule ne peut que l'avancer, et
// « Exécuter toutes les cellules » ne dit rien de l'endroit où l'on travaille.
export function suivre(cahier, actions) {
  const retenir = (cellule) => cahier.model.setMetadata(CLE, cellule.model.id);
  cahier.model.sharedModel.cells.forEach((partagee) => {
    if (!partagee.id.startsWith("reponse-")) return;
    partagee.changed.connect((_, { sourceChange }) => {
      const active = cahier.activeCell;
      if (sourceChange && active?.model.id === partagee.id) queueMicrotask(() => retenir(active));
    }, cahier);
  });
  let lancees = [];
  actions.executionScheduled.connect((_, { notebook, cell: cellule }) => {
    if (notebook !== cahier || lancees.push(cellule) > 1) return;
    setTimeout(() => {
      const avance = cahier.widgets.indexOf(cellule) > retenue(cahier);
      if (lancees.length === 1 && avance) retenir(cellule);
      lancees = [];
    });
  }, cahier);
}

// La cellule à montrer à l'ouverture : celle que vise l'adresse, sinon la position retenue. Un
// exercice s'ouvre sur son énoncé. `deduite` : l'apprenant n'a rien choisi d'autre que sa position.
export function aLOuverture(cahier, nom, adresse) {
  const surLEnonce = (id) => id?.replace(/^(reponse|validation)-/, "enonce-");
  const position = surLEnonce(cahier.model.getMetadata(CLE));
  const ancre = decodeURIComponent(adresse.pathname).endsWith(`/${nom}`) && adresse.hash;
  const visee = ancre ? /^#cell-id=(.+)/.exec(ancre)?.[1] : position;
  return { rang: rangDe(cahier, visee), deduite: visee === position };
}

// Sans position retenue : l'exercice qui suit le dernier réussi, si l'on est allé jusque-là.
function deduire(cellules) {
  const executee = cellules.findLastIndex((c) => c.model.executionCount || sorties(c).length);
  const acquis = cellules.findLastIndex(reussie);
  const suivant = cellules.findIndex((c, i) => i > acquis && c.model.id.startsWith("reponse-"));
  return suivant < 0 ? executee : Math.min(suivant, executee);
}

// Le rang de la cellule où reprendre. `choisie` : la sélection vient de l'apprenant.
export function trouver(cahier, choisie) {
  const cellules = cahier.widgets;
  let rang = retenue(cahier) < 0 ? deduire(cellules) : retenue(cahier);
  const active = cahier.activeCell;
  if (choisie && (EXERCICE.test(active.model.id) || cahier.activeCellIndex > rang)) {
    rang = cahier.activeCellIndex;
  } else if (choisie && aUneBoite(active)) {
    return cahier.activeCellIndex;
  } else if (rang >= 0 && (reussie(cellules[rang]) || !EXERCICE.test(cellules[rang].model.id))) {
    // Il ne restait rien à faire avant la pause : c'est la séance suivante qui commence.
    const suite = cellules.findIndex(
      (c, i) => i > rang && (c.model.type === "code" || estUnePause(c)),
    );
    if (suite >= 0 && estUnePause(cellules[suite])) rang = suite;
  }
  if (rang <= 0) return 0;
  const exercice = EXERCICE.exec(cellules[rang].model.id)?.[1];
  if (exercice && rangDe(cahier, `reponse-${exercice}`) >= 0) {
    return rangDe(cahier, `reponse-${exercice}`);
  }
  if (estUnePause(cellules[rang]) || /^reprise(-\d+)?$/.test(cellules[rang].model.id)) {
    do rang++;
    while (
      rang < cellules.length - 1 &&
      cellules[rang].model.getMetadata("jupyter")?.source_hidden
    );
  }
  return Math.min(rang, cellules.length - 1);
}

export function aUneBoite(cellule) {
  return sorties(cellule).some(
    (sortie) => sortie.data?.["application/vnd.jupyter.widget-view+json"],
  );
}
