-- Some products as their labels give them.
select barcode, product_name, brands, ingredients_text, tags, printed, allergens, traces, claims, categories
from ({catalog}) as catalog
where barcode in (select unnest($barcodes::text[]))
limit $bound
