// Passer d'une vue à l'autre, répartir les touches, et suivre ce qui change dans le dossier.

import * as copies from "./copies.js";
import * as grille from "./grille.js";
import { $, connu, dire, enfiler, lireLEtat, occupee } from "./outils.js";
import * as reglages from "./reglages.js";

const VUES = { copies, grille, reglages };
const TOUCHES = { v: "voir-copies", g: "voir-grille", r: "voir-reglages", m: "anonyme" };
let vue = "copies";
let dessinee = 0; // la version des notes qu'elle montre

const ouvrir = (colonne, ligne) => voir("copies", () => copies.aller(colonne, ligne));
const dessiner = () => (vue === "copies" ? copies.montrer() : VUES[vue].montrer(ouvrir));

// Sans `nom`, redessine la vue du moment.
function voir(nom, montrer = dessiner) {
  enfiler(async () => {
    vue = nom ?? vue;
    await lireLEtat();
    dessinee = connu.version;
    await montrer();
    for (const autre of Object.keys(VUES)) {
      $(autre).hidden = autre !== vue;
      $(`voir-${autre}`).ariaCurrent = String(autre === vue);
    }
  });
}

const estUnChamp = (noeud) => noeud.matches("textarea, input:not([type=checkbox])");

addEventListener("keydown", (evenement) => {
  const { key, target: cible } = evenement;
  if (evenement.ctrlKey || evenement.metaKey || evenement.altKey || evenement.isComposing) return;
  let prise = true;
  if (estUnChamp(cible)) {
    prise = key === "Escape" || (key === "Enter" && !evenement.shiftKey);
    if (prise) cible.blur();
  } else if (cible.matches("select")) {
    prise = key === "Escape";
    if (prise) cible.blur();
  } else if (TOUCHES[key]) {
    $(TOUCHES[key]).click();
  } else {
    prise = VUES[vue].touche(evenement);
  }
  if (prise) evenement.preventDefault();
});

// Fermer l'onglet enregistre le champ en cours.
addEventListener("beforeunload", () => document.activeElement.blur());

async function veiller() {
  if (!occupee()) {
    await lireLEtat().catch((erreur) => dire("panne", erreur.message));
    if (connu.version !== dessinee && !estUnChamp(document.activeElement)) voir();
  }
  setTimeout(veiller, 1000);
}

for (const nom of Object.keys(VUES)) $(`voir-${nom}`).onclick = () => voir(nom);
$("anonyme").checked = new URLSearchParams(location.search).has("anonyme");
$("anonyme").onchange = () => {
  history.replaceState(null, "", $("anonyme").checked ? "?anonyme" : location.pathname);
  voir();
};
voir(vue);
setTimeout(veiller, 1000);
