apiVersion: v2
name: isoclass
description: A stateless gRPC service that rebalances class-imbalanced training data
type: application
version: 0.1.0
appVersion: "0.1.0"
# For the preStop sleep, which needs no program in the image.
kubeVersion: ">=1.30.0-0"
