// Parler au serveur. Toute erreur porte une phrase à montrer telle quelle.

const INJOIGNABLE = "Le service ne répond pas. Vérifiez votre connexion, puis réessayez.";

// La personne que montre cet onglet. Si le cookie en désigne une autre, le serveur répond 401.
export const moi = {};

async function appeler(chemin, options = {}) {
  const headers = { ...options.headers, ...(moi.nom && { "X-Compte": moi.nom }) };
  const reponse = await fetch(`api/${chemin}`, { ...options, headers }).catch(() => {
    throw new Error(INJOIGNABLE);
  });
  if (reponse.ok) return reponse;
  // Recharger la page n'y laisse rien de la personne qui n'est plus connectée.
  if (reponse.status === 401 && moi.nom) location.replace(location.pathname);
  const { detail } = await reponse.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? INJOIGNABLE), { statut: reponse.status });
}

export async function lire(chemin) {
  const reponse = await appeler(chemin, { signal: AbortSignal.timeout(30_000) });
  return reponse.json().catch(() => {
    throw new Error(INJOIGNABLE);
  });
}

export function poster(chemin, donnees = {}) {
  const headers = { "Content-Type": "application/json" };
  return appeler(chemin, { method: "POST", headers, body: JSON.stringify(donnees) });
}

export function supprimer(chemin) {
  return appeler(chemin, { method: "DELETE" });
}

export function envoyerUnFormulaire(chemin, formulaire, signal) {
  return appeler(chemin, { method: "POST", body: formulaire, signal });
}

// Rend les lignes à mesure qu'elles arrivent, jusqu'à la fin ou la coupure. EventSource ne poste pas.
export async function* lignesDe(reponse) {
  const lecteur = reponse.body.pipeThrough(new TextDecoderStream()).getReader();
  let reste = "";
  while (true) {
    const { value, done } = await lecteur.read().catch(() => ({ done: true }));
    if (done) return;
    const blocs = (reste + value).split("\n\n");
    reste = blocs.pop();
    for (const bloc of blocs) yield JSON.parse(bloc.slice("data: ".length));
  }
}
