// La page : la connexion, puis la surveillance de ce qui change sans nous.

import { lire, moi, poster } from "./api.js";
import { listerLesDemandes } from "./approbations.js";
import { listerLesConversations, relireLaConversation, surveillerLesConversations } from "./conversations.js";
import { $, bouton, signaler } from "./dessin.js";
import { proposer, retrouverLeBrouillon } from "./saisie.js";

const onglets = new BroadcastChannel("deconnexion");
let surveillanceEnCours = false;

function montrerLaConnexion(message) {
  $("connexion").hidden = false;
  $("erreur-connexion").textContent = message;
}

function repartirDeZero() {
  sessionStorage.clear();
  location.replace(location.pathname);
}

async function entrer() {
  Object.assign(moi, await lire("moi"));
  const faux = /^faux\b/.test(moi.modele);
  document.title = $("application").textContent = moi.application;
  $("moi").textContent = moi.responsable ? `${moi.nom}, responsable` : moi.nom;
  $("modele").textContent = moi.modele && `Modèle : ${moi.modele}`;
  if (faux) $("modele").append(". Ses réponses sont écrites d'avance.");
  $("modele").classList.toggle("faux", faux);
  retrouverLeBrouillon();
  $("exemples").hidden = !moi.exemples.length;
  $("exemples").lastElementChild.replaceChildren(...moi.exemples.map((texte) => bouton(texte, () => proposer(texte))));
  $("approbations").hidden = !moi.responsable;
  $("connexion").hidden = true;
  $("service").hidden = false;
  await Promise.all([listerLesConversations(), relireLaConversation(), listerLesDemandes()]).catch(signaler);
}

// Une décision, un tour joué ailleurs, une réponse coupée. En cas d'échec, le passage suivant réessaie.
async function surveiller() {
  if (!moi.nom || document.hidden || surveillanceEnCours) return;
  surveillanceEnCours = true;
  await Promise.allSettled([surveillerLesConversations(), listerLesDemandes()]);
  surveillanceEnCours = false;
}

$("connexion").onsubmit = async (evenement) => {
  evenement.preventDefault();
  try {
    await poster("connexion", { nom: $("nom").value, mot_de_passe: $("mot-de-passe").value });
    $("mot-de-passe").value = "";
    await entrer();
  } catch (erreur) {
    montrerLaConnexion(erreur.message);
  }
};

$("deconnexion").onclick = async () => {
  try {
    await poster("deconnexion");
  } catch (erreur) {
    if (erreur.statut !== 401) return signaler(erreur);
  }
  onglets.postMessage(moi.nom);
  repartirDeZero();
};

onglets.onmessage = repartirDeZero;
setInterval(surveiller, 5000);
window.onfocus = window.ononline = document.onvisibilitychange = surveiller;
entrer().catch((erreur) => montrerLaConnexion(erreur.statut === 401 ? "" : erreur.message));
