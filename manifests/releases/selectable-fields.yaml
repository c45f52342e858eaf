# Selectable fields that are missing, repeated, in the metadata, and not scalar.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: coats.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Coat, plural: coats}
  versions:
    - name: v1
      served: true
      storage: true
      selectableFields:
        - jsonPath: .spec.size
        - jsonPath: .spec.color
        - jsonPath: .spec.color
        - jsonPath: .spec
        - jsonPath: "['spec']"
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                color: {type: string}
