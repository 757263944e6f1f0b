-- Run in OUT_DIR. Row numbers start again in each file, so its folder is part of the join.
select claim.claim_id, adjustment.reason_code, sum(adjustment.amount) as amount
from read_parquet('files/*/claims.parquet', filename = true) as claim
join read_parquet('files/*/adjustments.parquet', filename = true) as adjustment
  on adjustment._parent = claim._row and parse_dirpath(adjustment.filename) = parse_dirpath(claim.filename)
where claim.claim_status = '4'
group by all
order by all;
