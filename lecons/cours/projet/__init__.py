"""Le projet final. `boutique`, `modele` et `comptoir` sont copiés chez l'apprenant : ils
n'importent rien du cours."""
