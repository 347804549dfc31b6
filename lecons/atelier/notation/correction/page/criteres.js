// Les critères d'une question ouverte : à cocher, ou à modifier pour toute la classe.

import { element, phrase } from "./outils.js";

export function aCocher(criteres, reponse, cocher) {
  const rangee = (lettre, touche, texte, points, checked) =>
    element(
      "label",
      { className: "critere" },
      element("input", { type: "checkbox", id: `critere-${lettre}`, checked, onchange: () => cocher(lettre) }),
      touche < 10 ? element("kbd", {}, touche) : "",
      element("span", {}, ...phrase(texte)),
      element("b", { className: "nombre" }, points),
    );
  return [
    ...criteres.map(({ lettre, texte, points }, rang) =>
      rangee(lettre, rang + 1, texte, points, reponse.criteres.includes(lettre)),
    ),
    rangee("aucun", 0, "Aucun critère n'est rempli.", "0", reponse.aucun),
  ];
}

// `geste(nom, champs)` enregistre. Le dernier formulaire, vide, ajoute un critère.
export function aModifier(criteres, geste) {
  return [...criteres, { lettre: "", texte: "", points: "" }].map((critere) => {
    const { lettre, copies } = critere;
    const texte = element("textarea", {
      id: `texte-${lettre}`,
      value: critere.texte,
      rows: 2,
      ariaLabel: lettre ? "Texte du critère" : "Nouveau critère",
      placeholder: "Nouveau critère",
    });
    const points = element("input", {
      id: `points-${lettre}`,
      value: critere.points,
      size: 6,
      ariaLabel: "Points du critère",
      placeholder: "points",
    });
    const retirer = () => geste("retirer_un_critere", { lettre });
    const formulaire = element(
      "form",
      { className: "critere", onsubmit: (evenement) => evenement.preventDefault() },
      texte,
      points,
      element("small", {}, lettre ? `Copies qui l'ont : ${copies}` : "Négatif, il retire des points."),
      lettre ? element("button", { type: "button", onclick: retirer }, "Retirer") : "",
    );
    formulaire.onchange = () => {
      if (!lettre && !(texte.value && points.value)) return;
      geste("changer_un_critere", { lettre, texte: texte.value, points: points.value });
    };
    return formulaire;
  });
}
