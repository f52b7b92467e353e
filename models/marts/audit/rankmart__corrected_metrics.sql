{{ rankmart.corrected_estimates('mean') }}
