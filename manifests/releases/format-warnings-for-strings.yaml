# Of two unknown formats, one is on an integer.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: meters.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Meter, plural: meters}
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
                unit: {type: string, format: unit-name}
                reading: {type: integer, format: int32}
