-- La boutique fictive. Chaque valeur ne dépend que de la graine et du numéro de sa ligne : le
-- résultat est le même quel que soit le nombre de cœurs. fabrication.py définit graine() et
-- lignes(table), crée chaque table vide, puis exécute une à une les étapes de ce fichier.

-- étape: distribution_centers
CREATE TEMP MACRO brut(i, sel) AS hash(hash(i * 128 + sel + graine() * 1000000007));
CREATE TEMP MACRO entier(i, sel, n) AS (brut(i, sel) % n::UBIGINT)::BIGINT;
CREATE TEMP MACRO hasard(i, sel) AS entier(i, sel, 1000000000) / 1e9;
CREATE TEMP MACRO parmi(i, sel, liste) AS liste[1 + entier(i, sel, len(liste))];
-- Les instants se calculent en secondes depuis 1970 : du 1er janvier 2019 au 15 juin 2026.
CREATE TEMP MACRO debut() AS 1546300800;
CREATE TEMP MACRO fin() AS 1781481600;
CREATE TEMP MACRO instant(secondes) AS make_timestamptz(secondes::BIGINT * 1000000);
CREATE TEMP MACRO secondes(t) AS epoch_us(t) // 1000000;
-- Un GEOGRAPHY est gardé en WKT, la longitude d'abord.
CREATE TEMP MACRO point(est, nord) AS
  encode(regexp_replace('POINT(' || est::DOUBLE || ' ' || nord::DOUBLE || ')', '\.0\b', '', 'g'));

INSERT INTO distribution_centers SELECT *, point(est, nord) FROM (VALUES
  (1, 'Memphis TN', 35.15, -90.05), (2, 'Chicago IL', 41.88, -87.63),
  (3, 'Houston TX', 29.76, -95.37), (4, 'Los Angeles CA', 34.05, -118.24),
  (5, 'New Orleans LA', 29.95, -90.07), (6, 'New York NY', 40.71, -74.01),
  (7, 'Philadelphia PA', 39.95, -75.17), (8, 'Mobile AL', 30.69, -88.04),
  (9, 'Charleston SC', 32.78, -79.93), (10, 'Savannah GA', 32.08, -81.09)
) AS c(id, name, nord, est);

-- étape: products
CREATE TEMP TABLE rayons AS
SELECT row_number() OVER (PARTITION BY department ORDER BY category) - 1 AS rang,
       count(*) OVER (PARTITION BY department) AS total, *
FROM (VALUES
  ('Accessories', 42, 'MW'), ('Active', 50, 'MW'), ('Blazers & Jackets', 92, 'W'),
  ('Clothing Sets', 85, 'W'), ('Dresses', 84, 'W'), ('Fashion Hoodies & Sweatshirts', 54, 'MW'),
  ('Intimates', 34, 'W'), ('Jeans', 98, 'MW'), ('Jumpsuits & Rompers', 45, 'W'),
  ('Leggings', 27, 'W'), ('Maternity', 51, 'W'), ('Outerwear & Coats', 146, 'MW'),
  ('Pants', 60, 'M'), ('Pants & Capris', 55, 'W'), ('Plus', 39, 'W'), ('Shorts', 46, 'MW'),
  ('Skirts', 52, 'W'), ('Sleep & Lounge', 49, 'MW'), ('Socks', 20, 'M'),
  ('Socks & Hosiery', 17, 'W'), ('Suits', 116, 'W'), ('Suits & Sport Coats', 110, 'M'),
  ('Sweaters', 76, 'MW'), ('Swim', 57, 'MW'), ('Tops & Tees', 41, 'MW'), ('Underwear', 27, 'M')
) AS c(category, prix_moyen, publics)
JOIN (VALUES ('Women'), ('Men')) AS d(department) ON contains(publics, department[1]);

-- Les 16 000 premiers produits sont au rayon Women, les autres au rayon Men.
CREATE TEMP MACRO produits_femme() AS 16000;
INSERT INTO products BY NAME
SELECT id, category, department,
  round(prix_moyen * (0.3 + 0.9 * hasard(id, 2) + 1.5 * hasard(id, 3) ** 5))::DOUBLE
    - parmi(id, 4, [0, 0.25, 0.5]) AS retail_price,
  round(retail_price * (0.35 + 0.25 * hasard(id, 5)), 2) AS cost,
  parmi(id, 6, ['Alba', 'Bori', 'Cala', 'Dori', 'Elva', 'Fyna', 'Galo', 'Hesi', 'Isko', 'Juna'])
    || parmi(id, 7, ['vex', 'mora', 'lune', 'trel', 'quin', 'dora', 'sko', 'riel']) AS brand,
  concat_ws(' ', brand, department || '''s',
    parmi(id, 8, ['Classic', 'Essential', 'Vintage', 'Relaxed Fit', 'Lightweight', 'Premium']),
    parmi(id, 9, ['Cotton', 'Linen', 'Wool Blend', 'Stretch', 'Recycled']), category,
    parmi(id, 10, ['Black', 'Navy', 'Ivory', 'Olive', 'Charcoal', 'Burgundy'])) AS name,
  upper(md5(brut(id, 11)::VARCHAR)) AS sku,
  1 + floor(10 * hasard(id, 12) ** 1.3) AS distribution_center_id
FROM (SELECT id, if(id <= produits_femme(), 'Women', 'Men') AS department
      FROM range(1, lignes('products') + 1) AS r(id))
JOIN rayons USING (department)
WHERE rang = entier(id, 1, total)
ORDER BY id;

-- étape: users
CREATE TABLE villes AS FROM (VALUES
  (0, 'Shanghai', 'Shanghai', 'China', '200000', 31.23, 121.47),
  (1, 'Shenzhen', 'Guangdong', 'China', '518000', 22.54, 114.06),
  (2, 'New York', 'New York', 'United States', '10001', 40.71, -74.01),
  (3, 'São Paulo', 'São Paulo', 'Brasil', '01000-000', -23.55, -46.63),
  (4, 'Los Angeles', 'California', 'United States', '90001', 34.05, -118.24),
  (5, 'Beijing', 'Beijing', 'China', '100000', 39.90, 116.41),
  (6, 'Houston', 'Texas', 'United States', '77001', 29.76, -95.37),
  (7, 'Seoul', 'Seoul', 'South Korea', '04500', 37.57, 126.98),
  (8, 'Paris', 'Île-de-France', 'France', '75001', 48.86, 2.35),
  (9, 'London', 'England', 'United Kingdom', 'EC1A', 51.51, -0.13),
  (10, 'Berlin', 'Berlin', 'Germany', '10115', 52.52, 13.40),
  (11, 'Madrid', 'Comunidad de Madrid', 'Spain', '28001', 40.42, -3.70),
  (12, 'Lyon', 'Auvergne-Rhône-Alpes', 'France', '69001', 45.76, 4.84),
  (13, 'Tokyo', 'Tokyo', 'Japan', '100-0001', 35.68, 139.69),
  (14, 'Sydney', 'New South Wales', 'Australia', '2000', -33.87, 151.21),
  (15, 'Liège', 'Wallonia', 'Belgium', '4000', 50.63, 5.57)
) AS v(ville, city, state, country, postal_code, nord, est);
CREATE TEMP MACRO ville_de(i) AS floor(16 * hasard(i, 20) ** 1.5)::INTEGER;

INSERT INTO users BY NAME
SELECT id, city, state, country, postal_code,
  parmi(id, 21, ['F', 'M']) AS gender,
  if(gender = 'F', parmi(id, 22, ['Ana', 'Chloe', 'Emma', 'Ines', 'Lea', 'Mei', 'Nora', 'Sara']),
     parmi(id, 22, ['Adam', 'Hugo', 'Ivan', 'Karim', 'Leo', 'Omar', 'Paul', 'Wei'])) AS first_name,
  parmi(id, 23, ['Fictif', 'Exemple', 'Factice', 'Imaginaire', 'Untel', 'Specimen']) AS last_name,
  lower(first_name || '.' || last_name) || id || '@example.com' AS email,
  18 + entier(id, 24, 53) AS age,
  (1 + entier(id, 25, 999)) || ' Example ' || parmi(id, 26, ['Street', 'Road', 'Avenue'])
    AS street_address,
  round(nord + hasard(id, 27) / 5 - 0.1, 5) AS latitude,
  round(est + hasard(id, 28) / 5 - 0.1, 5) AS longitude,
  point(longitude, latitude) AS user_geom,
  CASE WHEN hasard(id, 29) < 0.7 THEN 'Search' WHEN hasard(id, 29) < 0.85 THEN 'Organic'
       ELSE parmi(id, 30, ['Facebook', 'Email', 'Display']) END AS traffic_source,
  instant(debut() + entier(id, 31, fin() - debut() - 86400)) AS created_at
FROM range(1, lignes('users') + 1) AS r(id) JOIN villes ON ville = ville_de(id)
ORDER BY id;

-- étape: orders
-- Les commandes de 4, 3 et 2 articles sont comptées pour tomber juste sur order_items.
INSERT INTO orders BY NAME
SELECT order_id, user_id, gender, status, num_of_item, instant(creee) AS created_at,
  if(status IN ('Shipped', 'Complete', 'Returned'), instant(expediee), NULL) AS shipped_at,
  if(status IN ('Complete', 'Returned'), instant(livree), NULL) AS delivered_at,
  if(status = 'Returned', instant(livree + 3600 + entier(order_id, 46, 259200)), NULL)
    AS returned_at
FROM (
  SELECT order_id, u.id AS user_id, gender,
    row_number() OVER (ORDER BY brut(order_id, 41), order_id) AS rang,
    CASE WHEN rang <= 6260 THEN 4 WHEN rang <= 2 * 6260 THEN 3
         WHEN rang <= lignes('order_items') - lignes('orders') - 3 * 6260 THEN 2
         ELSE 1 END AS num_of_item,
    hasard(order_id, 42) AS sort,
    CASE WHEN sort < 0.30 THEN 'Shipped' WHEN sort < 0.55 THEN 'Complete'
         WHEN sort < 0.75 THEN 'Processing' WHEN sort < 0.90 THEN 'Cancelled'
         ELSE 'Returned' END AS status,
    secondes(u.created_at) + 3600 + entier(order_id, 43, fin() - secondes(u.created_at)) AS creee,
    creee + 3600 + entier(order_id, 44, 259200) AS expediee,
    expediee + 3600 + entier(order_id, 45, 432000) AS livree
  FROM range(1, lignes('orders') + 1) AS r(order_id)
  JOIN users AS u ON u.id = 1 + entier(order_id, 40, lignes('users')))
ORDER BY order_id;

-- étape: order_items
INSERT INTO order_items BY NAME
SELECT a.* EXCLUDE (gender), p.retail_price AS sale_price
FROM (
  SELECT *, id * lignes('inventory_items') // lignes('order_items') AS inventory_item_id,
    if(gender = 'F', 1 + entier(id, 50, produits_femme()),
       1 + produits_femme() + entier(id, 50, lignes('products') - produits_femme())) AS product_id
  FROM (SELECT row_number() OVER (ORDER BY order_id, n) AS id, o.* EXCLUDE (num_of_item)
        FROM orders AS o JOIN range(4) AS r(n) ON n < num_of_item)) AS a
JOIN products AS p ON p.id = product_id
ORDER BY a.id;

-- étape: inventory_items
INSERT INTO inventory_items BY NAME
SELECT s.*, cost, category AS product_category, name AS product_name, brand AS product_brand,
  retail_price AS product_retail_price, department AS product_department, sku AS product_sku,
  distribution_center_id AS product_distribution_center_id
FROM (
  SELECT r.id, coalesce(product_id, 1 + entier(r.id, 60, lignes('products'))) AS product_id,
    instant(coalesce(secondes(a.created_at) - 3600 - entier(r.id, 61, 5184000),
                     debut() + entier(r.id, 61, fin() - debut()))) AS created_at,
    a.created_at AS sold_at
  FROM range(1, lignes('inventory_items') + 1) AS r(id)
  LEFT JOIN order_items AS a ON a.inventory_item_id = r.id) AS s
JOIN products AS p ON p.id = s.product_id;

-- étape: events
-- Chaque article vendu a sa visite de cinq pages, qui finit par l'achat. Les autres visites sont
-- anonymes : 1, 2, 3 puis 4 pages, soit dix événements pour quatre visites.
CREATE TEMP MACRO pages_achat() AS 5 * lignes('order_items');
CREATE TABLE visites AS
SELECT v.* EXCLUDE (visite), ville_de(coalesce(user_id, visite)) AS ville,
  20 + entier(visite, 78, 160) AS pause, md5(brut(visite, 70)::VARCHAR)::UUID AS session,
  entier(visite, 71, 65536) AS machine, 1 + entier(visite, 74, 6) AS navigateur,
  1 + entier(visite, 75, 7) AS origine
FROM (
  SELECT id AS visite, user_id, product_id, secondes(created_at) AS derniere, 5 AS pages,
    5 * (id - 1) AS avant
  FROM order_items
  UNION ALL
  SELECT lignes('order_items') + 1 + n, NULL, 1 + entier(n, 76, lignes('products')),
    debut() + 3600 + entier(n, 77, fin() - debut()),
    least(1 + n % 4, lignes('events') - avant), avant
  FROM (SELECT n, pages_achat() + 10 * (n // 4) + (n % 4) * (n % 4 + 1) // 2 AS avant
        FROM range(4 * ((lignes('events') - pages_achat()) // 10 + 1)) AS r(n))
  WHERE avant < lignes('events')) AS v;

-- events est une vue qui déplie les visites : l'écrire en entier doublerait le temps de
-- fabrication et triplerait la taille du fichier.
CREATE VIEW events AS
SELECT avant + page AS id, user_id, page AS sequence_number, session_id,
  make_timestamptz((derniere - (pages - page) * pause) * 1000000) AS created_at,
  ip_address, city, state, postal_code, browser, traffic_source,
  CASE page WHEN 1 THEN '/' WHEN 2 THEN rayon WHEN 3 THEN fiche WHEN 4 THEN '/cart'
       ELSE '/purchase' END AS uri,
  ['home', 'department', 'product', 'cart', 'purchase'][page] AS event_type
FROM (
  SELECT *, session::VARCHAR AS session_id, '/product/' || product_id AS fiche,
    '10.0.' || machine // 256 || '.' || machine % 256 AS ip_address,
    ['Chrome', 'Chrome', 'Chrome', 'Safari', 'Firefox', 'Other'][navigateur] AS browser,
    ['Email', 'Email', 'Adwords', 'Adwords', 'YouTube', 'Facebook', 'Organic'][origine]
      AS traffic_source,
    unnest(range(1, pages + 1)) AS page
  FROM visites JOIN villes USING (ville)
  JOIN (SELECT id AS product_id, '/department/' || lower(department) || '/category/'
               || replace(lower(category), ' ', '') AS rayon FROM products) USING (product_id));
