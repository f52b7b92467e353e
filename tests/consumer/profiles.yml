shop:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: shop.duckdb
    postgres: &postgres
      type: postgres
      host: 127.0.0.1
      port: "{{ env_var('SHOP_PORT', '0') | int }}"
      user: shop
      password: unused
      dbname: "{{ env_var('SHOP_DATABASE', 'shop') }}"
      schema: analytics
      threads: 2
    dev:
      <<: *postgres
      schema: dev
    trino:
      type: trino
      method: none
      host: 127.0.0.1
      port: "{{ env_var('SHOP_PORT', '0') | int }}"
      user: shop
      database: memory
      schema: "{{ env_var('SHOP_DATABASE', 'shop') }}"
      threads: 2
    spark:
      type: spark
      method: session
      host: unused
      schema: analytics
      server_side_parameters:
        spark.sql.shuffle.partitions: "2"
        spark.ui.enabled: "false"
        spark.driver.host: 127.0.0.1
        spark.driver.bindAddress: 127.0.0.1
    snowflake:
      type: snowflake
      account: fake
      user: fake
      password: fake
      database: SHOP
      schema: ANALYTICS
      warehouse: fake
