"""Rebalances a Spark DataFrame, with the result that one machine would give.

balanced = isoclass.spark.resample(frame, label="label", steps="smote,enn", server="host:50051")
"""

from isoclass.spark._resample import resample

__all__ = ["resample"]
