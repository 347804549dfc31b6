-- Là où DuckDB ne calcule pas comme BigQuery, fonctions.py et dates.py appellent ces macros.

-- Une erreur de DuckDB n'est qu'un texte : moteur.py reconnaît nos limites à cette marque.
CREATE MACRO bq_limite(message) AS error('bq_limite:' || message);

CREATE MACRO bq_diviser(a, b) AS
  CASE WHEN b = 0 AND a IS NOT NULL THEN error('division par zéro. Utilisez SAFE_DIVIDE.')
       ELSE a / b END;

CREATE MACRO bq_fini(x, fonction) AS
  CASE WHEN NOT isfinite(x) THEN error(fonction || ' n''est pas défini pour cette valeur.')
       ELSE x END;

-- DuckDB arrondit 2,5 à 2, et lit '1.5' comme un entier.
CREATE MACRO bq_entier_ou_null(x) AS
  CASE WHEN typeof(x) = 'DOUBLE' THEN try_cast(round(try_cast(x AS DOUBLE)) AS BIGINT)
       WHEN typeof(x) = 'VARCHAR'
            AND NOT regexp_full_match(x::VARCHAR, '\s*([+-]?\d+|0[xX][0-9a-fA-F]+)\s*') THEN NULL
       ELSE try_cast(x AS BIGINT) END;

CREATE MACRO bq_date_ou_null(x) AS
  CASE WHEN typeof(x) = 'VARCHAR'
            AND NOT regexp_full_match(x::VARCHAR, '\d{4}-\d\d?-\d\d?') THEN NULL
       ELSE try_cast(x AS DATE) END;

CREATE MACRO bq_exiger(converti, x, genre) AS
  coalesce(converti, CASE WHEN x IS NOT NULL
                          THEN error('« ' || x::VARCHAR || ' » n''est pas un ' || genre || '.') END);

CREATE MACRO bq_texte(x) AS
  CASE WHEN typeof(x) = 'DOUBLE' THEN regexp_replace(x::VARCHAR, '\.0$', '')
       WHEN typeof(x) LIKE 'DECIMAL%' THEN regexp_replace(x::VARCHAR, '\.0*$|(\.\d*?)0+$', '\1')
       ELSE x::VARCHAR END;

-- CONTAINS_SUBSTR normalise ses textes (NFKC, casse) : sur ces lettres-là, cela revient à LOWER.
CREATE MACRO bq_sans_casse(texte) AS
  CASE WHEN regexp_matches(texte, '[^\x00-\x7fÀ-Þà-ÿŒœ]')
       THEN bq_limite('ce simulateur limite CONTAINS_SUBSTR aux lettres d''Europe de l''Ouest.')
       ELSE lower(texte) END;

CREATE MACRO bq_position(texte, n) AS CASE WHEN n = 0 OR n < -length(texte) THEN 1 ELSE n END;

CREATE MACRO bq_longueur(n) AS
  CASE WHEN n < 0 THEN error('une longueur ne peut pas être négative.')
       WHEN n > 100000 THEN bq_limite('ce simulateur limite une longueur à 100 000.')
       ELSE n END;

CREATE MACRO bq_element_ou_null(liste, rang) AS CASE WHEN rang >= 1 THEN liste[rang] END;

CREATE MACRO bq_element(liste, rang) AS
  CASE WHEN rang NOT BETWEEN 1 AND len(liste) AND liste IS NOT NULL
       THEN error('indice hors du tableau. Utilisez SAFE_OFFSET.') ELSE liste[rang] END;

-- Le contrôle est dans l'argument : DuckDB calcule d'avance toutes les branches constantes d'un CASE.
CREATE MACRO bq_suite(debut, fin, pas) AS generate_series(debut, fin,
  CASE WHEN pas = 0 THEN error('le pas de GENERATE_ARRAY ne peut pas être nul.')
       WHEN (fin - debut) / pas > 100000
       THEN bq_limite('ce simulateur limite GENERATE_ARRAY à 100 000 éléments.')
       ELSE pas END);

-- L'heure UTC d'un DATE, d'un DATETIME ou d'un TIMESTAMP, sans le détour par un calendrier ICU.
CREATE MACRO bq_utc(t) AS make_timestamp(epoch_us(t));

-- Les semaines de DuckDB commencent le lundi : `avance` y ramène le premier jour voulu.
CREATE MACRO bq_tronquer(t, unite, avance) AS
  date_trunc(unite, t + to_days(avance)) - to_days(avance);

-- Entre deux TIMESTAMP, BigQuery compte des durées entières ; sinon, des frontières franchies.
CREATE MACRO bq_ecart(a, b, unite, avance, microsecondes) AS
  CASE WHEN 'TIMESTAMP WITH TIME ZONE' NOT IN (typeof(a), typeof(b))
       THEN date_diff(unite, bq_tronquer(bq_utc(b), unite, avance),
                      bq_tronquer(bq_utc(a), unite, avance))
       WHEN microsecondes IS NULL
       THEN error('entre deux TIMESTAMP, l''unité va de MICROSECOND à DAY. Passez par DATE(…).')
       ELSE (epoch_us(a) - epoch_us(b)) // microsecondes END;

-- Les jours qui précèdent le premier début de semaine de l'année sont en semaine 0.
CREATE MACRO bq_semaine(t, avance) AS (dayofyear(t) + 6 - (isodow(t) - 1 + avance) % 7) // 7;

-- En partant d'un 31, DuckDB ajoute les mois un à un et glisse au 28 pour de bon.
CREATE MACRO bq_debut_de_calendrier(debut, fin, en_mois) AS
  CASE WHEN en_mois AND day(debut) > 28
       THEN bq_limite('ce simulateur ne compte pas en mois à partir d''un 29, 30 ou 31.')
       WHEN abs(fin - debut) > 100000
       THEN bq_limite('ce simulateur limite GENERATE_DATE_ARRAY à 100 000 jours.')
       ELSE debut END;
