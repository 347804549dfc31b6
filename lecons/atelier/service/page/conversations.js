// La liste des conversations, et celle qui est ouverte. Le serveur fait foi ; le flux le devance.

import { envoyerUnFormulaire, lignesDe, lire, moi, poster, supprimer } from "./api.js";
import { $, aChange, bouton, dans, dessinerLesPages, dessinerUneLigne, element, enDate, signaler } from "./dessin.js";
import { effacerSiRecu, enFormulaire, proposer } from "./saisie.js";

const ouverte = () => location.hash.slice(1); // l'adresse garde la conversation ouverte
const chemin = (session) => `conversations/${encodeURIComponent(session)}`;
const VIDE = { lignes: [], versions: {}, en_cours: false };

const lues = new Map(); // par conversation, ce qu'en a dit le serveur
const flux = new Map(); // par conversation, le message que cet onglet envoie et sa réponse
let page = 0;
let envoiEnCours = false;
let lectures = 0;
let dateDeLOuverte; // d'après la liste

export async function listerLesConversations(demandee = page) {
  const conversations = await lire(`conversations?page=${(page = demandee)}`);
  dateDeLOuverte = conversations.find(({ id }) => id === ouverte())?.date;
  if (demandee !== page || !aChange("liste", [conversations, ouverte()])) return;
  const lignes = conversations.map(({ id, titre, date }) => {
    const lien = dans(element("a", titre ?? "Conversation vide"), element("small", enDate(date)));
    lien.href = `#${id}`;
    lien.onclick = () => ouvrirLeMenu(false);
    if (id === ouverte()) lien.setAttribute("aria-current", "page");
    return dans(element("li"), lien);
  });
  const aller = (autre) => listerLesConversations(autre).catch(signaler);
  $("conversations").replaceChildren(...lignes, ...dessinerLesPages(page, lignes.length === moi.limites.page, aller));
}

export async function relireLaConversation() {
  const session = ouverte();
  if (!session) return dessiner();
  const lecture = ++lectures;
  try {
    const lue = await lire(chemin(session));
    if (lecture < (lues.get(session)?.lecture ?? 0)) return; // une plus récente l'a doublée
    lues.set(session, { ...lue, lecture });
    effacerSiRecu(lue.dernier_envoi);
    // Le tour est fini : un flux encore ouvert a été coupé sans prévenir.
    const suivi = flux.get(session);
    if (suivi && suivi.numero === lue.dernier_envoi && !lue.en_cours) suivi.arret.abort();
  } catch (erreur) {
    if (erreur.statut === 404 && session === ouverte()) history.replaceState(null, "", location.pathname);
    throw erreur;
  } finally {
    dessiner();
  }
}

// Ne relit toute la conversation que si elle a pu changer.
export async function surveillerLesConversations() {
  await listerLesConversations();
  const lue = lues.get(ouverte());
  const attend = lue?.en_cours || lue?.lignes.some(({ type, fin }) => type === "demande" && !fin);
  if (attend || !lue || lue.date !== dateDeLOuverte) await relireLaConversation();
}

function dessiner() {
  const session = ouverte();
  const lue = lues.get(session) ?? VIDE;
  const lignes = flux.get(session)?.lignes ?? lue.lignes;
  const occupee = flux.has(session) || lue.en_cours;
  $("texte").readOnly = $("joindre").disabled = envoiEnCours;
  $("envoyer").disabled = envoiEnCours || occupee;
  $("envoyer").textContent = $("envoyer").disabled ? "L'agent travaille…" : "Envoyer";
  $("supprimer").hidden = !session;
  if (aChange("exemples", !lignes.length)) $("exemples").open = !lignes.length && !moi.responsable;
  if (aChange("fichiers", [session, lue.versions])) dessinerLesFichiers(session, lue.versions);
  if (!aChange("fil", [session, lignes, occupee])) return;
  $("fil").replaceChildren(...lignes.map(dessinerUneLigne));
  const [avant, derniere] = [lignes.findLast((l) => ["question", "decision"].includes(l.type)), lignes.at(-1)];
  if (occupee) $("fil").append(element("p", "L'agent travaille…", "note"));
  else if (!derniere) $("fil").append(element("p", moi.description, "accueil"));
  else if (derniere.type === "erreur" && avant?.type === "question") {
    $("fil").append(bouton("Reprendre mon message", () => proposer(avant.texte)));
  }
  $("fil").scrollTop = $("fil").scrollHeight;
}

function dessinerLesFichiers(session, versions) {
  const liens = Object.entries(versions).flatMap(([nom, numeros]) =>
    numeros.map((version) => {
      const href = `api/${chemin(session)}/fichiers/${encodeURIComponent(nom)}?version=${version}`;
      const texte = numeros.length > 1 ? `${nom}, version ${version + 1}` : nom;
      return dans(element("li"), Object.assign(element("a", texte), { href, download: nom }));
    }),
  );
  $("fichiers").replaceChildren(...liens);
}

function ajouter(lignes, ligne) {
  // Un morceau prolonge le précédent, et la réponse entière les remplace.
  const debut = lignes.at(-1)?.type === "morceau" ? lignes.pop().texte : "";
  if (ligne.type === "morceau") lignes.push({ ...ligne, texte: debut + ligne.texte });
  else if (ligne.type !== "fin") lignes.push(ligne);
}

async function envoyer(session, formulaire) {
  const question = { type: "question", texte: $("texte").value };
  const lignes = [...(lues.get(session) ?? VIDE).lignes, question];
  const suivi = { numero: formulaire.get("numero"), arret: new AbortController(), lignes };
  flux.set(session, suivi);
  dessiner();
  try {
    const reponse = await envoyerUnFormulaire(`${chemin(session)}/messages`, formulaire, suivi.arret.signal);
    effacerSiRecu(suivi.numero);
    return reponse;
  } catch (erreur) {
    flux.delete(session);
    if (!suivi.arret.signal.aborted) throw erreur;
  }
}

async function suivre(session, reponse) {
  const { lignes, arret } = flux.get(session);
  for await (const ligne of lignesDe(reponse)) {
    ajouter(lignes, ligne);
    dessiner();
  }
  // Fini ou coupé, le tour reste « en cours » jusqu'à ce que le serveur dise le contraire.
  if (!arret.signal.aborted) {
    lues.set(session, { ...VIDE, ...lues.get(session), lignes, en_cours: true, lecture: ++lectures });
  }
  flux.delete(session);
}

$("envoi").onsubmit = async (evenement) => {
  evenement.preventDefault();
  if ($("envoyer").disabled) return;
  $("erreur").textContent = "";
  envoiEnCours = true;
  dessiner();
  let session = ouverte();
  let reponse;
  try {
    const formulaire = enFormulaire();
    if (!session) {
      session = (await (await poster("conversations")).json()).id;
      history.pushState(null, "", `#${session}`);
    }
    reponse = await envoyer(session, formulaire);
  } catch (erreur) {
    signaler(erreur);
  }
  envoiEnCours = false;
  dessiner();
  if (reponse) await Promise.allSettled([suivre(session, reponse), listerLesConversations(0)]);
  await Promise.allSettled([relireLaConversation()]); // sinon, la surveillance y reviendra
};

function ouvrirLeMenu(ouvert) {
  $("service").classList.toggle("menu-ouvert", ouvert);
  $("menu").setAttribute("aria-expanded", ouvert);
}

$("menu").onclick = () => ouvrirLeMenu(!$("service").classList.contains("menu-ouvert"));
$("nouvelle").onclick = () => {
  location.hash = "";
  ouvrirLeMenu(false);
  $("texte").focus();
};
$("supprimer").onclick = () => {
  if (!confirm("Supprimer cette conversation et ses fichiers, et annuler ses demandes en attente ?")) return;
  supprimer(chemin(ouverte())).then($("nouvelle").onclick, signaler);
};
window.onhashchange = () => {
  if (!moi.nom) return;
  $("erreur").textContent = "";
  dessiner(); // sans attendre le réseau : le fil d'une autre conversation ne reste pas à l'écran
  Promise.all([listerLesConversations(), relireLaConversation()]).catch(signaler);
};
