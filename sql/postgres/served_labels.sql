-- ../labels.sql for every served product. It has no bound, since it is read through a cursor.
with {served}
select barcode, product_name, brands, ingredients_text, tags, printed, allergens, traces, claims, categories
from served
order by barcode
