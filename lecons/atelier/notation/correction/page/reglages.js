// Ce qui reste à régler : les copies dont l'auteur est douteux, et les signalements.

import { $, anonyme, decider, element, enfiler, lire, lireLEtat, NOTE, phrase, remplacer } from "./outils.js";

export async function montrer(ouvrir) {
  if (anonyme()) {
    const avis = "Les signalements citent des noms : décochez « Masquer les noms » pour les lire.";
    return remplacer($("reglages"), element("p", {}, avis));
  }
  const { attributions, signalements, etudiants, avis } = await lire("a_regler");
  const geste = (nom, champs) =>
    enfiler(async () => {
      await decider(nom, champs);
      await lireLEtat();
      await montrer(ouvrir);
    });
  const noms = [...etudiants, "non", "retirée"].map((nom) => new Option(nom));
  const aide = "Répondez par un nom, par « Zoé + Malo », par « non » pour laisser la copie à part, ou par « retirée ».";
  remplacer(
    $("reglages"),
    element("datalist", { id: "etudiants" }, ...noms),
    ...partie("Copies à attribuer", aide, attributions.map((a, rang) => attribution(a, rang, geste))),
    ...partie(
      "Signalements",
      "Les flèches les parcourent, et Espace en règle un : il le reste tant que la copie ne change pas.",
      signalements.map((s) => signalement(s, geste, ouvrir)),
    ),
    ...partie("Avis de la dernière notation", "", avis.map((texte) => rangee({}, "", texte))),
  );
  if (!signalements.length) $("reglages").prepend(element("p", {}, "Aucun signalement."));
}

const rangee = (proprietes, ...cases) =>
  element("tr", proprietes, ...cases.map((contenu) => element("td", {}, ...[contenu].flat())));

function partie(titre, aide, rangees) {
  if (!rangees.length) return [];
  const table = element("table", {}, ...rangees);
  return [element("h2", {}, titre), element("p", { className: "discret" }, aide), table];
}

function attribution({ copie, repere, question, proposition, reponse }, rang, geste) {
  const repondre = (reponse) => geste("attribuer", { copie, repere, reponse });
  const champ = element("input", {
    id: `etudiant-${rang}`,
    value: reponse === "oui" ? proposition : reponse,
    placeholder: "Étudiant",
    ariaLabel: `Étudiant de ${copie}`,
    onchange: () => repondre(champ.value),
  });
  champ.setAttribute("list", "etudiants");
  const accepter = element("button", { onclick: () => repondre("oui") }, `C'est ${proposition}`);
  return rangee(
    { className: reponse ? "regle" : "" },
    champ,
    proposition && !reponse ? accepter : "",
    element("code", {}, copie),
    phrase(question),
  );
}

function signalement({ cle, nom, empreinte, signalement, texte, regle }, geste, ouvrir) {
  const coche = element("input", {
    type: "checkbox",
    id: `regle-${cle}-${signalement}`,
    checked: regle,
    onchange: () => geste("regler", { ligne: cle, empreinte, signalement, regle: coche.checked }),
  });
  return rangee(
    { className: regle ? "regle" : "" },
    element("label", {}, coche, " Réglé"),
    element("button", { title: "Voir sa copie", onclick: () => ouvrir(NOTE, cle) }, nom),
    phrase(texte),
  );
}

export function touche({ key, target }) {
  const pas = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!pas) return false;
  const champs = [...$("reglages").querySelectorAll("[type=checkbox]")];
  champs[champs.includes(target) ? champs.indexOf(target) + pas : 0]?.focus();
  return true;
}
