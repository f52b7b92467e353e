{{ rankmart.corrected_estimates('delta') }}
