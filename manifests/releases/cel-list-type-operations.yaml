# == and + on lists of each type, whose items are numbers, durations, lists and objects.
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
                counts: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: integer}}
                ratios: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: number}}
                timeouts: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: string, format: duration}}
                delays: {type: array, maxItems: 4, items: {type: string, format: duration}}
                ports:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port-name]
                  items: {type: object, required: [port-name], properties: {port-name: {type: string, maxLength: 10}, port: {type: integer}}}
                hosts:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string, maxLength: 10}, port: {type: integer}}}
              x-kubernetes-validations:
                - rule: "self.counts != [1, 1]"
                - rule: "self.counts + [2, 3] == [3, 2, 1]"
                - rule: "self.counts + [3] + [3, 1] != [3, 3, 1]"
                - rule: "self.ratios == [2.5, 1.0]"
                - rule: "self.timeouts == [duration('60s')]"
                - rule: "size(self.timeouts + [duration('60s')]) == 1"
                - rule: "(self.delays + [duration('1s')])[1] == duration('1s')"
                - rule: "self.hosts != [self.hosts[0], self.hosts[0]]"
                - rule: "size(self.ports + [self.ports[0]]) == 2 && (self.ports + [self.ports[0]])[1].port == 2"
                - rule: "self.ports + [] == [self.ports[1], self.ports[0]]"
                - rule: "dyn(self.counts) + [[1]] != []"
                - rule: "optional.ofNonZeroValue(self.counts + []).hasValue()"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec:
  counts: [1, 2]
  ratios: [1, 2.5]
  timeouts: [1m]
  delays: [1m]
  ports: [{port-name: a, port: 1}, {port-name: b, port: 2}]
  hosts: [{name: a}, {name: b}]
