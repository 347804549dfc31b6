// Le côté navigateur de atelier/affichage/panneau.py : la clé va au noyau sans passer par un widget.

export function equiper({ node: page, sessionContext }) {
  function envoyer(evenement) {
    const champ = evenement.target.closest(".atelier-panneau").querySelector(".atelier-cle");
    const noyau = sessionContext.session?.kernel;
    // Le second clic d'un double clic trouverait le champ vide.
    if (evenement.detail > 1) return evenement.stopPropagation();
    if (!champ?.value || !noyau) return;
    evenement.stopPropagation();
    const canal = noyau.createComm(champ.dataset.canal);
    canal.open({ cle: champ.value }).done.finally(() => canal.close());
    champ.value = "";
  }
  const guetter = (type, voulu) => page.addEventListener(type, (e) => voulu(e) && envoyer(e), true);
  guetter("keypress", (e) => e.key === "Enter" && e.target.closest(".atelier-cle"));
  guetter("click", (e) => e.target.closest(".atelier-choisir"));
}
