from job import run
from wordorder.probe.ngram import predict

run(predict)
