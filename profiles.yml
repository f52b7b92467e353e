# For development and the demo. The CLI and a consumer's project bring their own profile.
rankmart:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('RANKMART_DB', 'rankmart.duckdb') }}"
      threads: 1
