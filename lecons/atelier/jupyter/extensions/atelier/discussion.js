// Le côté navigateur de atelier/affichage/discussion.py.

const BOITE = ".atelier-discussion";

function ecrire(champ, valeur) {
  champ.value = valeur;
  champ.dispatchEvent(new Event("change", { bubbles: true }));
}

// Lire le message et vider le champ d'un seul geste : depuis le noyau, un aller-retour plus tard,
// on effacerait aussi le début du message suivant.
function envoyer(evenement) {
  evenement.preventDefault();
  evenement.stopPropagation();
  const boite = evenement.target.closest(BOITE);
  const champ = boite.querySelector(".atelier-champ input");
  const envois = boite.querySelector(".atelier-envois input");
  if (champ.value.trim()) {
    ecrire(envois, JSON.stringify([...JSON.parse(envois.value), champ.value]));
    ecrire(champ, "");
  }
  champ.focus();
}

export function equiper({ node: page, sessionContext: session }) {
  const guetter = (type, voulu) => page.addEventListener(type, (e) => voulu(e) && envoyer(e), true);
  guetter("keypress", (e) => e.key === "Enter" && e.target.closest(".atelier-champ"));
  guetter("click", (e) => e.target.closest(".atelier-envoyer"));

  // ipywidgets ne pose cette classe qu'après un redémarrage demandé depuis cette page.
  const debrancher = () => {
    for (const boite of page.querySelectorAll(".atelier-boite")) {
      boite.classList.add("jupyter-widgets-disconnected");
    }
  };
  session.kernelChanged.connect((_, { oldValue: ancien }) => ancien && debrancher());
  session.statusChanged.connect((_, etat) => {
    if (["starting", "restarting", "autorestarting", "dead"].includes(etat)) debrancher();
  });
  // Une coupure peut n'être que passagère : la boîte revient avec la connexion.
  session.connectionStatusChanged.connect((_, etat) => {
    page.classList.toggle("atelier-hors-ligne", etat !== "connected");
  });
}
