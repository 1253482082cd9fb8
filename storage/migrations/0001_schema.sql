-- Only primary keys start with the realm. Given a choice of such indexes, the planner takes a bad
-- one for a realm that its statistics have not seen.

-- Realms, packs and keys ------------------------------------------------------------------------

-- Never deleted, so that every entry can be run again under the pack that it names.
CREATE TABLE arbiter.packs (
  digest text COLLATE "C" PRIMARY KEY,
  name   text NOT NULL,
  body   bytea NOT NULL  -- arbiter.v1.Pack
);

CREATE TABLE arbiter.realms (
  key         int4 GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id          text COLLATE "C" NOT NULL UNIQUE,
  pack_digest text COLLATE "C" NOT NULL REFERENCES arbiter.packs,
  create_time timestamptz NOT NULL DEFAULT now(),
  secret      bytea NOT NULL CHECK (length(secret) = 16),
  settings    bytea NOT NULL  -- arbiter.v1.Realm, less the columns above
);

CREATE TABLE arbiter.realm_packs (
  realm       int4 NOT NULL REFERENCES arbiter.realms,
  digest      text COLLATE "C" NOT NULL REFERENCES arbiter.packs,
  ordinal     int8 GENERATED ALWAYS AS IDENTITY,
  create_time timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (realm, digest)
);

CREATE TABLE arbiter.keys (
  id           text COLLATE "C" PRIMARY KEY,
  realm_id     text COLLATE "C" REFERENCES arbiter.realms (id),  -- Null for all realms.
  role         text NOT NULL,                                    -- A name of arbiter.v1.Role.
  display_name text NOT NULL,
  secret_hash  bytea NOT NULL,
  create_time  timestamptz NOT NULL DEFAULT now(),
  revoke_time  timestamptz
);

-- Rows ------------------------------------------------------------------------------------------

-- No column that changes is indexed, and pages keep room for a second version, so updates are HOT.
CREATE TABLE arbiter.stored_rows (
  version  int8 NOT NULL,
  realm    int4 NOT NULL,
  kind     text COLLATE "C" NOT NULL,  -- The message: Profile, Battle, Run.
  id       text COLLATE "C" NOT NULL,
  milli_xp text,                       -- A player's XP by skill, in JSON: the leaderboard's copy.
  head     bytea NOT NULL,             -- Fields 1 to 99.
  has_tail bool NOT NULL DEFAULT false,
  PRIMARY KEY (realm, kind, id)
) WITH (fillfactor = 70);

-- Finds a row in one page, where the primary key takes three.
CREATE INDEX stored_rows_by_hash ON arbiter.stored_rows USING hash (hashtextextended(id, realm));
ALTER INDEX arbiter.stored_rows_by_hash ALTER 1 SET STATISTICS 5;  -- As its table's, below.

-- An attack seldom reads a tail or writes it, and every update of a row would copy it. The lock on
-- a row covers its tail.
CREATE TABLE arbiter.tails (
  realm int4 NOT NULL,
  kind  text COLLATE "C" NOT NULL,
  id    text COLLATE "C" NOT NULL,
  tail  bytea NOT NULL,  -- Fields from 100 on: a bag, a bank and cold storage.
  PRIMARY KEY (realm, kind, id)
) WITH (fillfactor = 85);

-- `state` is a serialized message. If its tail is lost, it does not parse.
CREATE VIEW arbiter.whole_rows AS
  SELECT realm, kind, id, milli_xp,
         head || CASE WHEN NOT has_tail THEN ''
                      ELSE coalesce((SELECT tail FROM arbiter.tails t
                                     WHERE (t.realm, t.kind, t.id) = (r.realm, r.kind, r.id)),
                                    '\xff') END AS state
  FROM arbiter.stored_rows r;

-- A large value is compressed at each write, which the default method makes slow.
DO $$
BEGIN
  ALTER TABLE arbiter.stored_rows ALTER head SET COMPRESSION lz4;
  ALTER TABLE arbiter.tails ALTER tail SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
  NULL;
END $$;

-- A row changes only when its player's XP crosses into another bucket.
CREATE TABLE arbiter.standings (
  bucket     int8 NOT NULL,  -- XP in thousandths, rounded down coarsely.
  realm      int4 NOT NULL,
  skill      text COLLATE "C" NOT NULL,
  profile_id text COLLATE "C" NOT NULL,
  PRIMARY KEY (realm, skill, bucket, profile_id)
);

-- The journal -----------------------------------------------------------------------------------

-- Drawn while an entry's rows are locked, so one row's entries are numbered in the order of its
-- versions, and on through a deletion. A cache in each backend would break that.
CREATE SEQUENCE arbiter.ordinals CACHE 1;

CREATE TABLE arbiter.journal (
  xid        xid8 NOT NULL DEFAULT pg_current_xact_id(),
  ordinal    int8 NOT NULL,
  write_time timestamptz NOT NULL DEFAULT now(),
  first_row  int8,            -- The history keys of the first two rows that it names.
  second_row int8,
  realm      int4 NOT NULL,
  request    uuid NOT NULL,   -- A hash of the request id.
  lasting    bool NOT NULL,
  body       bytea NOT NULL,  -- arbiter.v1.JournalEntry, packed.
  PRIMARY KEY (realm, request)
);

-- A transaction's entries have one key in each of these two, which a B-tree stores once.
CREATE INDEX journal_by_xid ON arbiter.journal (xid);
CREATE INDEX journal_by_age ON arbiter.journal (lasting, write_time);

CREATE INDEX journal_by_first_row ON arbiter.journal (first_row, ordinal)
  WHERE first_row IS NOT NULL;
CREATE INDEX journal_by_second_row ON arbiter.journal (second_row, ordinal)
  WHERE second_row IS NOT NULL;

-- The third and later rows of the few entries that name so many.
CREATE TABLE arbiter.further_rows (
  history_key int8 NOT NULL,
  ordinal     int8 NOT NULL,
  realm       int4 NOT NULL,
  request     uuid NOT NULL,
  PRIMARY KEY (history_key, ordinal)
);

CREATE VIEW arbiter.history (history_key, ordinal, realm, request) AS
  SELECT first_row, ordinal, realm, request FROM arbiter.journal
  UNION ALL
  SELECT second_row, ordinal, realm, request FROM arbiter.journal
  UNION ALL
  SELECT history_key, ordinal, realm, request FROM arbiter.further_rows;

-- What pruned entries added up to. An account that comes to 0 has no row.
CREATE TABLE arbiter.opening_balances (
  amount  int8 NOT NULL,   -- Units of an item, or thousandths of an XP.
  realm   int4 NOT NULL,
  key     uuid NOT NULL,   -- A hash of `account`.
  account bytea NOT NULL,  -- arbiter.v1.Account
  PRIMARY KEY (realm, key)
) WITH (fillfactor = 80);

-- The last of a realm's pruned entries in the order of a watch. An earlier cursor would miss it.
CREATE TABLE arbiter.pruned_through (
  xid     xid8 NOT NULL,
  ordinal int8 NOT NULL,
  realm   int4 PRIMARY KEY
);

-- These three change so fast that they are analyzed every minute, and no plan needs more than rough
-- statistics of them. With the default sample, that takes a core for a second or two.
DO $$
DECLARE
  c record;
BEGIN
  FOR c IN SELECT attrelid::regclass AS table_name, attname FROM pg_attribute
           WHERE attrelid IN ('arbiter.stored_rows'::regclass, 'arbiter.tails'::regclass,
                              'arbiter.journal'::regclass)
             AND attnum > 0 LOOP
    EXECUTE format('ALTER TABLE %s ALTER %I SET STATISTICS 5', c.table_name, c.attname);
  END LOOP;
END $$;

-- The commit path -------------------------------------------------------------------------------
--
-- A function saves round trips, and keeps its plans without a named statement. Those plans may be
-- made while the tables are empty and used when they are large, so each statement is written to
-- have one possible plan: a probe by a whole key, or by address, for each array element. IS TRUE
-- keeps the planner off an index.

-- Waits for rows in the order given, and locks them.
CREATE FUNCTION arbiter.await_rows(in_realm int4, kinds text[], ids text[]) RETURNS void
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
AS $$
BEGIN
  PERFORM FROM unnest(kinds, ids) AS a (kind, id),
    LATERAL (SELECT FROM arbiter.stored_rows r
             WHERE (r.realm, r.kind, r.id) = (in_realm, a.kind, a.id) FOR UPDATE) AS held;
END $$;

-- Locks whichever of the wanted rows nobody else holds, and looks the requests up. Returns
--   (place, address, head, has_tail) for a wanted row that it locked,
--   (place, NULL, NULL, NULL)        for one that somebody else holds, and nothing if it is missing,
--   (NULL, NULL, body, NULL)         for an entry.
CREATE FUNCTION arbiter.load_batch(
  in_realm int4, wanted_kinds text[], wanted_ids text[], requests uuid[]
) RETURNS TABLE (place int8, address tid, body bytea, has_tail bool)
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off SET work_mem = '32MB'
AS $$
BEGIN
  RETURN QUERY
    SELECT w.place - 1, held.ctid, held.head, held.has_tail
    FROM unnest(wanted_kinds, wanted_ids) WITH ORDINALITY AS w (kind, id, place)
    LEFT JOIN LATERAL (SELECT r.ctid, r.head, r.has_tail FROM arbiter.stored_rows r
                       WHERE hashtextextended(r.id, r.realm) = hashtextextended(w.id, in_realm)
                         AND ((r.realm, r.kind, r.id) = (in_realm, w.kind, w.id)) IS TRUE
                       FOR UPDATE SKIP LOCKED) AS held ON true
    WHERE held.ctid IS NOT NULL
       OR (SELECT true FROM arbiter.stored_rows r
           WHERE (r.realm, r.kind, r.id) = (in_realm, w.kind, w.id));

  -- A statement of its own, whose snapshot has the entries of whoever held the rows last.
  RETURN QUERY
    SELECT NULL::int8, NULL::tid, past.body, NULL::bool
    FROM unnest(requests) AS q (request),
      LATERAL (SELECT j.body FROM arbiter.journal j
               WHERE (j.realm, j.request) = (in_realm, q.request) LIMIT 1) AS past;
END $$;

-- Writes rows that load_batch has locked or found missing. One with no address is new, and one with
-- no head is deleted. One with no milli_xp or no tail keeps what it has. Adds entries, numbered in
-- the order given. New keys go in in key order, so that batches that race for the same ones do not
-- deadlock.
CREATE FUNCTION arbiter.store_batch(
  in_realm int4,
  addresses tid[], kinds text[], ids text[], versions int8[], milli_xps text[], heads bytea[],
  tails bytea[],
  movers text[], skills text[], old_buckets int8[], new_buckets int8[],
  requests uuid[], first_rows int8[], second_rows int8[], lastings bool[], bodies bytea[],
  further_requests uuid[], further_keys int8[]
) RETURNS void
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off SET work_mem = '32MB'
AS $$
DECLARE
  unwritten int8 := cardinality(ids);
  written int8;
  gone record;
  move record;
BEGIN
  UPDATE arbiter.stored_rows r
  SET version = c.version, milli_xp = coalesce(c.milli_xp, r.milli_xp), head = c.head,
      has_tail = coalesce(c.tail <> '', r.has_tail)
  FROM unnest(addresses, versions, milli_xps, heads, tails)
    AS c (address, version, milli_xp, head, tail)
  WHERE r.ctid = c.address AND c.head IS NOT NULL;
  GET DIAGNOSTICS written = ROW_COUNT;
  unwritten := unwritten - written;

  IF unwritten > 0 THEN
    FOR gone IN DELETE FROM arbiter.stored_rows r USING unnest(addresses, heads) AS c (address, head)
                WHERE r.ctid = c.address AND c.head IS NULL RETURNING r.kind, r.id LOOP
      DELETE FROM arbiter.tails t WHERE (t.realm, t.kind, t.id) = (in_realm, gone.kind, gone.id);
      unwritten := unwritten - 1;
    END LOOP;

    INSERT INTO arbiter.stored_rows (realm, kind, id, version, milli_xp, head, has_tail)
    SELECT in_realm, c.kind, c.id, c.version, c.milli_xp, c.head, c.tail <> ''
    FROM unnest(addresses, kinds, ids, versions, milli_xps, heads, tails)
      AS c (address, kind, id, version, milli_xp, head, tail)
    WHERE c.address IS NULL;
    GET DIAGNOSTICS written = ROW_COUNT;
    IF written <> unwritten THEN
      RAISE 'a locked row was not at its address';
    END IF;
  END IF;

  IF num_nonnulls(VARIADIC tails) > 0 THEN
    INSERT INTO arbiter.tails (realm, kind, id, tail)
    SELECT in_realm, c.kind, c.id, c.tail
    FROM unnest(addresses, kinds, ids, heads, tails) AS c (address, kind, id, head, tail)
    WHERE c.head IS NOT NULL AND (c.tail <> '' OR (c.tail = '' AND c.address IS NOT NULL))
    ON CONFLICT (realm, kind, id) DO UPDATE SET tail = excluded.tail;
  END IF;

  IF cardinality(movers) > 0 THEN
    FOR move IN SELECT * FROM unnest(movers, skills, old_buckets) AS m (id, skill, bucket)
                WHERE m.bucket IS NOT NULL LOOP
      DELETE FROM arbiter.standings s
      WHERE (s.realm, s.skill, s.bucket, s.profile_id) = (in_realm, move.skill, move.bucket, move.id);
    END LOOP;
    INSERT INTO arbiter.standings (realm, skill, bucket, profile_id)
    SELECT in_realm, m.skill, m.bucket, m.id
    FROM unnest(movers, skills, new_buckets) AS m (id, skill, bucket)
    WHERE m.bucket IS NOT NULL
    ON CONFLICT DO NOTHING;
  END IF;

  INSERT INTO arbiter.journal (realm, request, first_row, second_row, lasting, body, ordinal)
  SELECT in_realm, numbered.*
  FROM (SELECT e.*, nextval('arbiter.ordinals')
        FROM unnest(requests, first_rows, second_rows, lastings, bodies)
          AS e (request, first_row, second_row, lasting, body)) AS numbered
  ORDER BY numbered.request;

  IF cardinality(further_keys) > 0 THEN
    INSERT INTO arbiter.further_rows (history_key, ordinal, realm, request)
    SELECT f.history_key,
           (SELECT j.ordinal FROM arbiter.journal j WHERE (j.realm, j.request) = (in_realm, f.request)),
           in_realm, f.request
    FROM unnest(further_requests, further_keys) AS f (request, history_key);
  END IF;
END $$;

-- Views for operators ---------------------------------------------------------------------------
--
-- They decode a row as it is read, so they cost a write nothing and cannot disagree with it.

-- The fields of a serialized message: `value` for an integer, `bytes` for a string or a message.
CREATE FUNCTION arbiter.fields(message bytea) RETURNS TABLE (number int4, value int8, bytes bytea)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE ROWS 20
AS $$
DECLARE
  wire CONSTANT bytea := message || '';  -- Decompressed once, and not for each byte.
  at int4 := 0;
  tag int8;
  varint int8;
  shift int4;
BEGIN
  WHILE at < length(wire) LOOP
    varint := 0;
    shift := 0;
    LOOP
      varint := varint | ((get_byte(wire, at) & 127)::int8 << shift);
      shift := shift + 7;
      at := at + 1;
      EXIT WHEN get_byte(wire, at - 1) < 128;
    END LOOP;

    IF tag IS NULL THEN
      tag := varint;
      CONTINUE WHEN tag & 7 IN (0, 2);  -- A value or a length follows, as another varint.
      varint := CASE tag & 7 WHEN 1 THEN 8 ELSE 4 END;
    END IF;
    number := tag >> 3;
    value := CASE WHEN tag & 7 = 0 THEN varint END;
    bytes := CASE WHEN tag & 7 <> 0 THEN substr(wire, at + 1, varint::int4) END;
    at := at + coalesce(length(bytes), 0);
    tag := NULL;
    RETURN NEXT;
  END LOOP;
END $$;

CREATE VIEW arbiter.profiles AS
  SELECT realms.id AS realm, r.id AS profile_id, r.version, p.*
  FROM arbiter.realms
  JOIN arbiter.stored_rows r ON (r.realm, r.kind) = (realms.key, 'Profile'),
  LATERAL (SELECT max(convert_from(bytes, 'UTF8')) FILTER (WHERE number = 2) AS archetype,
                  count(*) FILTER (WHERE number = 5) > 0 AS npc,
                  coalesce(max(value) FILTER (WHERE number = 6), 0) AS hp,
                  coalesce(max(value) FILTER (WHERE number = 7), 0) AS max_hp,
                  coalesce(max(value) FILTER (WHERE number = 9), 0) AS deaths,
                  count(*) FILTER (WHERE number = 10) > 0 AS dead,
                  coalesce(max(value) FILTER (WHERE number = 17), 0) AS unbanked_milli_xp
           FROM arbiter.fields(r.head)) AS p;

CREATE VIEW arbiter.skills AS
  SELECT realms.id AS realm, r.id AS profile_id, s.skill, s.milli_xp / 1000 AS xp, s.milli_xp
  FROM arbiter.realms
  JOIN arbiter.stored_rows r ON (r.realm, r.kind) = (realms.key, 'Profile'),
  arbiter.fields(r.head) AS progress,
  LATERAL (SELECT max(convert_from(bytes, 'UTF8')) FILTER (WHERE number = 1) AS skill,
                  coalesce(max(value) FILTER (WHERE number = 2), 0) AS milli_xp
           FROM arbiter.fields(progress.bytes)) AS s
  WHERE progress.number = 16;

CREATE VIEW arbiter.items AS
  SELECT realms.id AS realm, r.id AS profile_id,
         (ARRAY['equipment', 'bag', 'bank', 'cold_storage'])[stack.number - 98] AS container, s.*
  FROM arbiter.realms
  JOIN arbiter.whole_rows r ON (r.realm, r.kind) = (realms.key, 'Profile'),
  arbiter.fields(r.state) AS stack,
  LATERAL (SELECT max(convert_from(bytes, 'UTF8')) FILTER (WHERE number = 1) AS item_id,
                  coalesce(max(value) FILTER (WHERE number = 2), 1) AS count,
                  max(convert_from(bytes, 'UTF8')) FILTER (WHERE number = 3) AS instance_id,
                  (array_agg(bytes) FILTER (WHERE number = 4))[1] AS data,
                  max(convert_from(bytes, 'UTF8')) FILTER (WHERE number = 5) AS slot,
                  max(value) FILTER (WHERE number = 6) AS position
           FROM arbiter.fields(stack.bytes)) AS s
  WHERE stack.number BETWEEN 99 AND 102;

CREATE VIEW arbiter.cold_storage AS
  SELECT realm, profile_id, item_id, count, instance_id, data
  FROM arbiter.items WHERE container = 'cold_storage';
