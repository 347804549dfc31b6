// Le message en cours d'écriture. Il ne s'efface qu'une fois reçu par le serveur.

import { moi } from "./api.js";
import { $, bouton, dans, element } from "./dessin.js";

let jointes = [];
let numero = ""; // change avec le message : renvoyé tel quel, le serveur le reconnaît

function modifie() {
  numero = crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(moi.nom, $("texte").value);
  sessionStorage.setItem(`${moi.nom} numero`, numero);
}

function joindre(fichiers) {
  jointes = fichiers;
  const boutons = jointes.map((fichier) =>
    bouton(`Retirer ${fichier.name}`, () => joindre(jointes.filter((autre) => autre !== fichier))),
  );
  $("jointes").replaceChildren(...boutons.map((retrait) => dans(element("li"), retrait)));
  modifie();
}

// Un texte proposé prend la place d'un exemple, jamais celle d'un brouillon.
export function proposer(texte) {
  if ($("texte").readOnly) return;
  const brouillon = moi.exemples.includes($("texte").value) ? "" : $("texte").value.trim();
  $("texte").value = brouillon ? `${brouillon}\n${texte}` : texte;
  modifie();
  $("texte").focus();
}

export function retrouverLeBrouillon() {
  $("texte").value = sessionStorage.getItem(moi.nom) ?? "";
  numero = sessionStorage.getItem(`${moi.nom} numero`) ?? "";
}

export function effacerSiRecu(numeroRecu) {
  if (!numeroRecu || numeroRecu !== numero) return;
  $("texte").value = $("erreur").textContent = "";
  joindre([]);
}

// Le serveur refait ces contrôles ; ici, ils épargnent un long envoi.
export function enFormulaire() {
  const { texte, octets } = moi.limites;
  if ([...$("texte").value].length > texte) {
    throw new Error(`Le message dépasse ${texte} caractères. Raccourcissez-le.`);
  }
  if (jointes.reduce((total, fichier) => total + fichier.size, 0) > octets) {
    throw new Error(`L'envoi dépasse ${Math.round(octets / 1e6)} Mo. Retirez ou allégez une pièce jointe.`);
  }
  if (!numero) modifie();
  const formulaire = new FormData();
  formulaire.append("texte", $("texte").value);
  formulaire.append("numero", numero);
  for (const fichier of jointes) formulaire.append("pieces", fichier);
  return formulaire;
}

$("texte").oninput = modifie;
$("texte").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("envoi").requestSubmit();
};
$("joindre").onclick = () => $("pieces").click();
$("pieces").onchange = () => {
  joindre([...jointes, ...$("pieces").files]);
  $("pieces").value = "";
};
