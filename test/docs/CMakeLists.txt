precedo_script_test(docs_samples samples.sh)
