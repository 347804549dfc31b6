// Enregistre la leçon dès que la frappe ou l'exécution marque une pause. L'enregistrement
// automatique de JupyterLab ne suffit pas : il attend dix fois la durée du précédent.

const PAUSE = 1000; // en millisecondes
const equipes = new WeakSet(); // deux vues d'un notebook partagent leur contexte

export function equiper({ context: contexte }, { application, documents }) {
  if (equipes.has(contexte)) return;
  equipes.add(contexte);

  // Un à la fois : le second prendrait le premier pour une modification venue d'ailleurs.
  const enregistrer = contexte.save.bind(contexte);
  let enCours = null;
  let suivant = null;
  contexte.save = () => {
    if (!enCours) return (enCours = enregistrer().finally(() => (enCours = null)));
    return (suivant ??= enCours.finally(() => (suivant = null)).then(contexte.save));
  };

  let minuterie;
  contexte.model.contentChanged.connect(() => {
    clearTimeout(minuterie);
    minuterie = setTimeout(() => {
      if (contexte.isDisposed || !contexte.model.dirty || !contexte.contentsModel.writable) return;
      // JupyterLab affiche lui-même l'échec, et réessaie.
      if (documents.autosave && application.info.isConnected) contexte.save().catch(() => {});
    }, PAUSE);
  });
}
