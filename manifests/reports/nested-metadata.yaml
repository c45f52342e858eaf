# Only the root's metadata is known to the server. Nested metadata has just the fields that its schema declares.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                worker:
                  type: object
                  properties:
                    metadata: {type: object}
---
apiVersion: matrix.example.com/v1
kind: Pool
metadata:
  name: labelled
spec:
  worker:
    metadata:
      labels: {tier: batch}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fleets.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Fleet, plural: fleets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                worker:
                  type: object
                  properties:
                    metadata:
                      type: object
                      properties:
                        labels:
                          type: object
                          additionalProperties: {type: string}
---
apiVersion: matrix.example.com/v1
kind: Fleet
metadata:
  name: labelled
spec:
  worker:
    metadata:
      labels: {tier: batch}
---
apiVersion: matrix.example.com/v1
kind: Fleet
metadata:
  name: generated-name
spec:
  worker:
    metadata:
      generateName: worker-
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bundles.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Bundle, plural: bundles}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                worker:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: matrix.example.com/v1
kind: Bundle
metadata:
  name: labelled
spec:
  worker:
    apiVersion: v1
    kind: Pod
    metadata:
      labels: {tier: batch}
---
apiVersion: matrix.example.com/v1
kind: Bundle
metadata:
  name: bad-label
spec:
  worker:
    apiVersion: v1
    kind: Pod
    metadata:
      labels: {tier: not a label}
