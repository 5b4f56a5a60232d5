-- ../labels.sql for every served product. It has no bound, since it is read a slice of the file at a time.
with {served}
select barcode, product_name, brands, ingredients_text, tags, printed, allergens, traces, claims, categories
from served
order by file_row
