# Both variables of a comprehension three fields deep are given the size of the values.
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
                pad: {type: string, maxLength: 25000000}
                outer:
                  type: object
                  properties:
                    inner:
                      type: object
                      properties:
                        labels: {type: object, maxProperties: 10, additionalProperties: {type: string, maxLength: 50}}
                        ports: {type: array, maxItems: 5, items: {type: string, maxLength: 500}}
              x-kubernetes-validations:
                - rule: "self.outer.inner.labels.all(k, v, k.contains(k)) && 'x'.startsWith(self.pad)"
