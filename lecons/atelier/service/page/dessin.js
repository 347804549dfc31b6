// Fabriquer les éléments de la page. Tout texte passe par textContent : il reste du texte.

export const $ = (id) => document.getElementById(id);
const affiche = {};

const ETATS = {
  attente: "En attente d'un responsable",
  approuvee: "Approuvée, pas encore exécutée",
  lancee: "Approuvée, en cours d'exécution",
  faite: "Approuvée, et exécutée",
  echouee: "Approuvée, mais son exécution a échoué",
  inconnue: "Approuvée, mais son issue est inconnue",
  refusee: "Refusée",
};

// Ne redessine que ce qui a changé : un bouton ne disparaît pas sous le doigt.
export function aChange(zone, donnees) {
  const avant = affiche[zone];
  affiche[zone] = JSON.stringify(donnees);
  return affiche[zone] !== avant;
}

export function signaler(erreur) {
  $("erreur").textContent = erreur.message;
}

export function element(balise, texte = "", classe = "") {
  const cree = document.createElement(balise);
  cree.textContent = texte;
  cree.className = classe;
  return cree;
}

export function dans(parent, ...enfants) {
  parent.append(...enfants);
  return parent;
}

export function bouton(texte, action, classe = "") {
  return Object.assign(element("button", texte, classe), { type: "button", onclick: action });
}

export function enDate(secondes) {
  return new Date(secondes * 1000).toLocaleString("fr", { dateStyle: "short", timeStyle: "short" });
}

export function dessinerLesPages(page, pleine, aller) {
  const boutons = element("li", "", "boutons");
  if (page > 0) boutons.append(bouton("Page précédente", () => aller(page - 1)));
  if (pleine) boutons.append(bouton("Page suivante", () => aller(page + 1)));
  return boutons.firstChild ? [boutons] : [];
}

const enTexte = (valeur) => (typeof valeur === "string" ? valeur : JSON.stringify(valeur));

function dessinerLesValeurs(valeurs) {
  const liste = element("dl");
  for (const [nom, valeur] of Object.entries(valeurs)) {
    liste.append(element("dt", nom), element("dd", enTexte(valeur)));
  }
  return liste;
}

// Une phrase qui nomme la demande, son état et, s'il y en a une, l'erreur de l'outil.
export function resumer({ etat, motif, outil, arguments: valeurs, resultat }) {
  const objet = motif || `${outil} (${Object.values(valeurs).map(enTexte).join(", ")}).`;
  return `${ETATS[etat]} : ${objet} ${enTexte(resultat?.erreur ?? resultat?.error ?? "")}`.trim();
}

export function dessinerUneDemande(demande, balise = "div") {
  const { etat, outil, demandeur, date, responsable, accord, fin, resultat } = demande;
  const dates = [`Demandé par ${demandeur} le ${enDate(date)}`];
  if (responsable) dates.push(`${accord ? "approuvé" : "refusé"} par ${responsable}`);
  if (fin) dates.push(`clos le ${enDate(fin)}`);
  const carte = dans(
    element(balise, "", `demande ${etat}`),
    element("strong", `${ETATS[etat]} : ${outil}`),
    element("p", demande.motif),
    dessinerLesValeurs(demande.arguments),
    element("small", dates.join(" · ")),
  );
  if (resultat) {
    const { incertain, ...valeurs } = resultat;
    carte.append(dans(element("div", "", "resultat"), element("small", "Résultat"), dessinerLesValeurs(valeurs)));
  }
  return carte;
}

export function dessinerUneLigne(ligne) {
  switch (ligne.type) {
    case "question":
      return element("p", ligne.texte, "question");
    case "piece":
      return element("p", `Pièce jointe : ${ligne.nom}`, "note piece");
    case "morceau":
    case "reponse": {
      const signature = ligne.modele ? `${ligne.auteur} · modèle ${ligne.modele}` : ligne.auteur;
      return dans(element("div", "", "reponse"), element("small", signature), element("p", ligne.texte));
    }
    case "outil":
      return element("p", `Outil demandé : ${ligne.outil}`, "note");
    case "attente":
      return element("p", `${ligne.outil} attend une réponse que cette page ne sait pas donner.`, "note");
    case "demande":
      return dessinerUneDemande(ligne);
    case "decision":
      return element("p", `Décision de ${ligne.responsable}. ${resumer(ligne)}`, `decision ${ligne.etat}`);
    case "erreur":
      return element("p", ligne.texte, "erreur");
  }
}
