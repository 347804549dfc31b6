// Ce que partagent les trois vues. Un texte n'entre dans la page que comme du texte.

export const NOTE = "Note sur 20"; // la colonne qui montre toute la copie
export const $ = (id) => document.getElementById(id);

export function element(balise, proprietes, ...enfants) {
  const noeud = Object.assign(document.createElement(balise), proprietes);
  noeud.append(...enfants);
  return noeud;
}

// Nos phrases mettent les noms entre accents graves.
export const phrase = (texte) =>
  texte.split(/`([^`\n]+)`/).map((bout, rang) => (rang % 2 ? element("code", {}, bout) : bout));

export const anonyme = () => $("anonyme").checked;
export const nomDe = ({ nom, cle }) => (anonyme() ? `Copie ${cle.slice(0, 5)}` : nom);
// L'ordre alphabétique trahirait les noms.
export const ranger = (lignes) =>
  anonyme() ? lignes.toSorted((a, b) => a.cle.localeCompare(b.cle)) : lignes;

async function demander(adresse, options) {
  const reponse = await fetch(adresse, options).catch(() => {
    throw new Error("« atelier corriger » ne répond plus : relancez-le, et ouvrez sa nouvelle adresse.");
  });
  if (!reponse.ok) throw new Error(await reponse.text());
  return reponse.json();
}
export const lire = (vue, parametres = {}) => demander(`${vue}?${new URLSearchParams(parametres)}`);

export async function decider(geste, champs) {
  $("etat").textContent = "Enregistrement…";
  try {
    await demander(geste, { method: "POST", body: JSON.stringify(champs), keepalive: true });
  } catch (erreur) {
    throw new Error(`Non enregistré. ${erreur.message}`);
  }
  dire("refus", "");
}

export function dire(id, message) {
  $(id).textContent = message;
  $(id).hidden = !message;
}

// Les gestes passent un à un : frappée vite, une touche vise la copie qu'a amenée la précédente.
// Après un refus, ceux qui attendaient sont abandonnés, et la page reste sur la copie en cause.
let file = Promise.resolve();
let refus = 0;
let enAttente = 0;
export const occupee = () => enAttente > 0;

export function enfiler(geste) {
  const connus = refus;
  document.body.ariaBusy = String(++enAttente > 0);
  file = file
    .then(() => connus === refus && geste())
    .catch((erreur) => {
      refus += 1;
      dire("refus", erreur.message);
      $("etat").hidden = true;
    })
    .finally(() => (document.body.ariaBusy = String(--enAttente > 0)));
}

// Redessine `zone`, en rendant le focus à l'élément de même identifiant.
export function remplacer(zone, ...enfants) {
  const actif = zone.contains(document.activeElement) && document.activeElement.id;
  zone.replaceChildren(...enfants);
  if (actif) $(actif)?.focus({ preventScroll: true });
}

// Le dernier état lu : les colonnes, et ce qui reste à faire.
export const connu = { version: 0, colonnes: [] };

export async function lireLEtat() {
  Object.assign(connu, await lire("etat"));
  $("titre").replaceChildren(...phrase(connu.titre));
  $("a-regler").textContent = connu.a_regler;
  $("etat").textContent = connu.a_jour
    ? "Enregistré ; fichiers à jour."
    : "Enregistré ; fichiers bientôt à jour…";
  $("etat").hidden = !$("refus").hidden;
  const suite = "Vos décisions sont enregistrées, mais les fichiers ne suivent plus.";
  dire("panne", connu.erreur && `${suite} ${connu.erreur}`);
}
