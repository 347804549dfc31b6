// Les étudiants en lignes, les exercices en colonnes. Une case ouvre la réponse qu'elle note.

import { $, connu, element, lire, nomDe, NOTE, phrase, ranger, remplacer } from "./outils.js";

export async function montrer(ouvrir) {
  const { lignes } = await lire("grille");
  const { colonnes } = connu;
  const titres = colonnes.map(({ titre, sur }) =>
    element("th", { className: "nombre", scope: "col" }, ...phrase(titre === NOTE ? titre : `${titre} (/${sur})`)),
  );
  const rangees = ranger(lignes).map((ligne) => {
    const cases = colonnes.map(({ nom, sur, ouverte }, rang) => {
      const valeur = ligne.cases[rang];
      const couleur = { "à corriger": "attend", 0: "nul", [sur]: "plein" }[valeur] ?? "";
      const bouton = element("button", { id: `case-${ligne.cle}-${rang}` }, valeur || "—");
      bouton.className = couleur + (ligne.a_la_main[rang] ? " a-la-main" : "");
      // Qui n'a pas rendu la leçon n'est pas parmi les copies de sa question.
      const question = valeur ? [nom, ligne.equipe] : [NOTE, ligne.cle];
      bouton.onclick = () => (ouverte ? ouvrir(...question) : ouvrir(nom, ligne.cle));
      return element("td", { className: "nombre" }, bouton);
    });
    const statut = ligne.a_regarder ? "à régler" : ligne.absent ? "rien rendu" : "";
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, nomDe(ligne)),
      ...cases,
      element("td", { className: "discret" }, statut),
    );
  });
  const tete = element("tr", {}, element("th", {}, "Étudiant"), ...titres, element("td"));
  remplacer(
    $("grille"),
    element("p", { className: "discret" }, "Les flèches parcourent les cases, et Entrée ouvre la réponse. En gras : fixé à la main."),
    element("table", {}, element("thead", {}, tete), element("tbody", {}, ...rangees)),
  );
}

const PAS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function touche({ key, target }) {
  if (!PAS[key]) return false;
  const [bas, droite] = PAS[key];
  const cellule = target.closest("#grille td");
  const voisine = cellule
    ? cellule.closest("table").rows[cellule.parentElement.rowIndex + bas]?.cells[cellule.cellIndex + droite]
    : $("grille");
  voisine?.querySelector("button")?.focus();
  return true;
}
