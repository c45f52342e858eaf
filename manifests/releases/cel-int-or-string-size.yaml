# A loop matches int-or-strings that have a maxLength.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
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
                ports: {type: array, maxItems: 100, items: {x-kubernetes-int-or-string: true, maxLength: 15}}
              x-kubernetes-validations:
                - rule: "self.ports.all(it, type(it) == int || it.matches('^[a-z]+$'))"
