apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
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
              x-kubernetes-validations:
                - rule: "!has(self.namespace) || self.namespace != 'kube-system'"
              properties:
                namespace: {type: string, maxLength: 63}
                size: {type: integer, maximum: 5}
                options: {type: object}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: small}
spec: {size: 1, options: {color: red}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: big, namespace: team-a}
spec: {size: 9}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: misspelled}
spec: {sise: 1}
