// Ce que voit un responsable : les demandes ouvertes, et l'historique.

import { lire, moi, poster } from "./api.js";
import { $, aChange, bouton, dans, dessinerLesPages, dessinerUneDemande, element, resumer, signaler } from "./dessin.js";

const CHOIX = {
  attente: { route: "approbations", champ: "accord", oui: "Approuver", non: "Refuser" },
  inconnue: { route: "approbations/constat", champ: "faite", oui: "J'ai vérifié : c'est fait", non: "J'ai vérifié : ce n'est pas fait" },
};
const pages = { demandes: 0, closes: 0 };
const envois = new Set(); // les demandes dont la réponse est en route
let suivie = null; // la dernière à laquelle on a répondu

async function lister(zone, route) {
  const demandes = await lire(`${route}?page=${pages[zone]}`);
  const celleCi = demandes.find(({ appel }) => appel === suivie);
  if (celleCi) {
    $("verdict").textContent = `Demande de ${celleCi.demandeur}. ${resumer(celleCi)}`;
    $("verdict").className = `decision ${celleCi.etat}`;
  }
  if (!aChange(zone, [demandes, pages[zone], [...envois]])) return demandes;
  const aller = (page) => {
    pages[zone] = page;
    listerLesDemandes().catch(signaler);
  };
  const suite = dessinerLesPages(pages[zone], demandes.length === moi.limites.page, aller);
  $(zone).replaceChildren(...demandes.map(dessinerAvecSesBoutons), ...suite);
  return demandes;
}

export async function listerLesDemandes() {
  if (!moi.responsable) return;
  const { length } = await lister("demandes", "approbations");
  const auMoins = length === moi.limites.page ? " ou plus" : "";
  $("nombre").textContent = `${pages.demandes * moi.limites.page + length}${auMoins}`;
  if (suivie || $("historique").open) await lister("closes", "approbations/historique");
}

function dessinerAvecSesBoutons(demande) {
  const carte = dessinerUneDemande(demande, "li");
  const choix = CHOIX[demande.etat];
  if (!choix || envois.has(demande.appel)) return carte;
  if (demande.demandeur === moi.nom) {
    return dans(carte, element("p", "C'est votre demande : un autre responsable doit répondre.", "note"));
  }
  const boutons = [
    bouton(choix.oui, () => repondre(demande, true), "principal"),
    bouton(choix.non, () => repondre(demande, false)),
  ];
  // La liste vient de bouger : un clic destiné à une demande ne doit pas en approuver une autre.
  for (const pause of boutons) {
    pause.disabled = true;
    setTimeout(() => (pause.disabled = false), 700);
  }
  return dans(carte, dans(element("div", "", "boutons"), ...boutons));
}

// Le statut de la réponse ne dit pas ce qu'a fait l'outil : on le lit ensuite sur la demande.
async function repondre({ demandeur, session, appel, etat }, oui) {
  if (envois.has(appel)) return;
  envois.add((suivie = appel));
  for (const choix of $("demandes").querySelectorAll("button")) choix.disabled = true;
  $("erreur").textContent = $("verdict").textContent = "";
  const { route, champ } = CHOIX[etat];
  await poster(route, { demandeur, session, appel, [champ]: oui }).catch((erreur) => {
    if (erreur.statut) signaler(erreur);
    else $("verdict").textContent = "La connexion a été coupée. L'état de la demande s'affichera à son retour.";
  });
  envois.delete(appel);
  aChange("demandes", null);
  await Promise.allSettled([listerLesDemandes()]);
}

$("historique").ontoggle = () => listerLesDemandes().catch(signaler);
