# A branch of anyOf has additionalProperties: false.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: latchs.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Latch, plural: latchs}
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
              anyOf: [{additionalProperties: false}, {required: [open]}]
              properties:
                open: {type: boolean}
