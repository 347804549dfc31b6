// Le rôle d'une cellule, et ce que disent ses sorties. Comme atelier/cellules.py, ce module seul
// sait comment s'écrit un identifiant.

const EXERCICE = /^(enonce|reponse|validation|indices|solution|question|redaction)-(.+)/;

const role = (cellule) => EXERCICE.exec(cellule.model.id)?.[1];
export const estDUnExercice = (cellule) => Boolean(role(cellule));
export const estUneReponse = (cellule) => ["reponse", "redaction"].includes(role(cellule));
export const estUneAide = (cellule) => ["indices", "solution"].includes(role(cellule));
export const estUnePause = (cellule) => /^pause(-\d+)?$/.test(cellule.model.id);
export const estUnRappel = (cellule) => /^reprise(-\d+)?$/.test(cellule.model.id);

const etiquettes = (cellule) => cellule.model.getMetadata("tags") ?? [];
export const estAPart = (cellule) => etiquettes(cellule).includes("skip-execution");
export const doitLever = (cellule) => etiquettes(cellule).includes("raises-exception");

export const rangDe = (cellules, id) => cellules.findIndex((cellule) => cellule.model?.id === id);

// Le rang de la cellule qui tient ce rôle dans le même exercice ; à défaut, `rang`.
function dansLExercice(cellules, rang, voulu) {
  const exercice = EXERCICE.exec(cellules[rang].model.id)?.[2];
  const trouve = exercice ? rangDe(cellules, `${voulu}-${exercice}`) : -1;
  return trouve < 0 ? rang : trouve;
}
export const rangDeLEnonce = (cellules, rang) => dansLExercice(cellules, rang, "enonce");
export const rangDeLaReponse = (cellules, rang) => dansLExercice(cellules, rang, "reponse");

export const sorties = (cellule) => cellule.model?.outputs?.toJSON() ?? [];
export const erreurDe = (cellule) => sorties(cellule).find((s) => s.output_type === "error");
export const estReussie = (cellule) => sorties(cellule).some((s) => s.metadata?.atelier?.reussi);
export const aUneBoite = (cellule) =>
  sorties(cellule).some((s) => s.data?.["application/vnd.jupyter.widget-view+json"]);

// L'identifiant de la cellule qui lui manque, d'après atelier/exercices/cellules_sautees.py.
export const celluleSautee = (cellule) =>
  sorties(cellule)
    .map((sortie) => sortie.metadata?.atelier_cellule_sautee)
    .find(Boolean);
// Avant `demarrer`, un noyau lancé par un simple `jupyter lab` n'explique pas ses `NameError`.
export const estBloquee = (cellule) =>
  Boolean(celluleSautee(cellule)) || erreurDe(cellule)?.ename === "NameError";
